#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/mapping_edits.h"
#include "ui/kit/kit.h"
#include "ui/mapping/pages.h"

#include <QCheckBox>
#include <QRadioButton>

namespace ledgerdesk {

namespace {

QString questionFor(DuplicateSource source)
{
    return std::array{tr("Nowhere"),
                      tr("In a counter column"),
                      tr("As further rows with the same key"),
                      tr("As rows whose state says duplicate"),
                      tr("In a log table"),
                      tr("As gaps in the ids: my workers claim by insert-and-ignore"),
                      tr("By ledgerdesk's trigger: my workers claim by insert-and-ignore")}
        .at(static_cast<size_t>(source));
}

} // namespace

QLayout* DuplicatesPage::build()
{
    QBoxLayout* page = column({newLabel(tr("Where are duplicate deliveries recorded?"), Look::Heading)}, 6);
    const DuplicateSource current = m_draft.mapping().duplicates.source;
    for (const DuplicateSource source :
         workableSources(m_draft.table, m_draft.mapping()) + QList{DuplicateSource::None}) {
        auto* choice = new QRadioButton(questionFor(source));
        choice->setObjectName("source-" + nameOf(source));
        choice->setChecked(source == current);
        connect(choice, &QRadioButton::clicked, this, [this, source] {
            m_draft.mapping().duplicates = {source};
            restructured();
        });
        page->addWidget(choice);
        if (QLayout* settings = source == current ? buildSettings(source) : nullptr)
            page->addWidget(widgetOf(settings, {24, 0, 0, 4}));
    }
    return page;
}

QLayout* DuplicatesPage::buildSettings(DuplicateSource source)
{
    Duplicates& duplicates = m_draft.mapping().duplicates;
    if (source == DuplicateSource::IdGaps)
        return row({newParagraph(tr("Each insert that loses uses up an id. So does each row deleted outside "
                                    "ledgerdesk, so the rate is shown as \"at most\"."),
                                 Look::Muted)});
    if (source == DuplicateSource::Trigger) {
        QBoxLayout* buttons = row({});
        for (const Action action :
             m_draft.hasTrigger ? QList{Action::PruneLog, Action::RemoveTrigger} : QList{Action::InstallTrigger}) {
            QPushButton* button = newButton(labelOf(action) + QChar(0x2026), qPrintable(nameOf(action)));
            connect(button, &QPushButton::clicked, this, [this, action] { emit triggerRequested(action); });
            buttons->addWidget(button);
        }
        buttons->addWidget(newLabel(tr("You see its SQL first."), Look::Muted), 1);
        return buttons;
    }
    if (source != DuplicateSource::Counter && source != DuplicateSource::LogTable)
        return nullptr;

    auto* countsFirst = new QCheckBox(tr("It counts the first delivery too"));
    countsFirst->setChecked(duplicates.countsFirst);
    connect(countsFirst, &QCheckBox::clicked, this, [this, &duplicates](bool on) {
        duplicates.countsFirst = on;
        emit edited();
    });
    if (source == DuplicateSource::Counter) {
        QComboBox* counter = newColumnChoice(m_draft.table, duplicates.counter, "counter");
        connect(counter, &QComboBox::activated, this, [this, &duplicates, counter] {
            duplicates.counter = columnIn(counter);
            emit edited();
        });
        return row({counter, countsFirst, Stretch{}});
    }
    QComboBox* table = newChoice(tr("Log table"), "logTable");
    table->addItems(textsOf(m_draft.others, [](const Table& other) { return printable(other.name.text()); }));
    const auto log = std::ranges::find(m_draft.others, duplicates.log, &Table::name);
    table->setCurrentIndex(log == m_draft.others.end() ? -1 : static_cast<int>(log - m_draft.others.begin()));
    connect(table, &QComboBox::activated, this, [this, &duplicates](int index) {
        duplicates.log = m_draft.others[index].name;
        duplicates.logKey.clear();
        restructured();
    });
    QComboBox* key = newColumnChoice(m_draft.others.value(table->currentIndex()),
                                     duplicates.logKey.value(duplicates.logKey.size() - 1), "logKey");
    connect(key, &QComboBox::activated, this, [this, &duplicates, key] {
        duplicates.logKey = {columnIn(key)};
        emit edited();
    });
    return row({table, newLabel(tr("with the key in"), Look::Muted), key, countsFirst, Stretch{}});
}

} // namespace ledgerdesk

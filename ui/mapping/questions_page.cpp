#include "core/base/names.h"
#include "core/base/text.h"
#include "ui/kit/kit.h"
#include "ui/kit/zone_box.h"
#include "ui/mapping/pages.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QRadioButton>

namespace ledgerdesk {

QLayout* QuestionsPage::build()
{
    QBoxLayout* questions = column({buildRelease()});
    if (m_draft.mapping().hasNaiveTimes() || m_draft.asksZone) {
        auto* zone = new ZoneBox(tr("The zone of the stored times"), "storedZone");
        zone->setZone(m_draft.definition.answers.storedZone);
        connect(zone, &ZoneBox::picked, this, [this, zone] {
            m_draft.definition.answers.storedZone = zone->zone();
            emit edited();
        });
        questions->addSpacing(8);
        questions->addWidget(newLabel(tr("In which zone do your workers write times?"), Look::Heading));
        questions->addLayout(row({zone, Grow{newParagraph(tr("It is right when the ages below are."), Look::Muted)}}));
    }
    questions->addStretch();
    return row({Grow{widgetOf(questions), 3}, Grow{widgetOf(buildSettings()), 2}}, 28);
}

QLayout* QuestionsPage::buildRelease()
{
    auto* choices = new QGridLayout;
    choices->setColumnStretch(1, 1);
    choices->setHorizontalSpacing(16);
    for (const ReleaseBy method : valuesOf<ReleaseBy>()) {
        const std::optional<Rewrite> rewrite = rewriteFor(method);
        const bool possible = !rewrite || !m_draft.rewrites.value(*rewrite).isEmpty();
        auto* choice = new QRadioButton(workflowHabit(method));
        choice->setObjectName("releaseBy-" + nameOf(method));
        choice->setChecked(m_draft.definition.answers.releaseBy == method);
        choice->setEnabled(possible);
        connect(choice, &QRadioButton::clicked, this, [this, method] {
            m_draft.definition.answers.releaseBy = method;
            emit edited();
        });
        choices->addWidget(choice, static_cast<int>(method), 0);
        choices->addWidget(
            newLabel(possible ? tr("Release %1").arg(effectOf(method)) : tr("No column for it is known"), Look::Muted),
            static_cast<int>(method), 1);
    }
    return column({newLabel(tr("When the key is already there, what does your workflow do?"), Look::Heading),
                   newParagraph(tr("This cannot be read from the table. Releases wait for your answer."), Look::Muted),
                   choices},
                  6);
}

QLayout* QuestionsPage::buildSettings()
{
    Definition& definition = m_draft.definition;
    QLineEdit* name = newField(definition.table.name, "name");
    name->setText(definition.name);
    connect(name, &QLineEdit::textEdited, this,
            [&definition](const QString& text) { definition.name = text.trimmed(); });

    QComboBox* environment = newChoice(tr("Environment"), "environmentChoice");
    for (const Environment value : valuesOf<Environment>())
        addChoice(environment, nameOf(value), value);
    choose(environment, definition.environment);
    connect(environment, &QComboBox::activated, this,
            [&definition, environment] { definition.environment = chosen<Environment>(environment); });

    QLineEdit* stuckAfter = newField(tr("automatic, or such as 45m"), "stuckAfter");
    const auto showSpan = [&definition, stuckAfter] {
        stuckAfter->setText(durationText(definition.answers.stuckAfter.value_or(0s)));
    };
    showSpan();
    connect(stuckAfter, &QLineEdit::textEdited, this, [this, &definition](const QString& text) {
        definition.answers.stuckAfter = parseDuration(text);
        emit edited();
    });
    connect(stuckAfter, &QLineEdit::editingFinished, this, showSpan);

    auto* allow = new QCheckBox(tr("Allow repairs"));
    allow->setObjectName("allowRepairs");
    allow->setChecked(definition.allowRepairs);
    if (!definition.allowRepairs) { // Or the ban would be one click from lifted.
        allow->setEnabled(false);
        allow->setToolTip(tr("To allow them again, edit the ledger's file."));
    }
    connect(allow, &QCheckBox::clicked, this, [&definition](bool on) { definition.allowRepairs = on; });

    auto* form = new QFormLayout;
    form->addRow(tr("Name"), name);
    form->addRow(tr("Environment"), environment);
    form->addRow(tr("Stuck after"), stuckAfter);
    form->addRow(QString(), allow);
    return form;
}

} // namespace ledgerdesk

#include "ui/ledger/range_box.h"

#include "core/base/text.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"

#include <QFormLayout>

namespace ledgerdesk {

namespace {

constexpr std::array<Duration, 4> spans{24h, 7 * 24h, 30 * 24h, 90 * 24h};
constexpr int allTime = 0;
constexpr int otherRange = spans.size() + 1;

} // namespace

RangeBox::RangeBox(Session& session) : m_session(session)
{
    setObjectName("range");
    setAccessibleName(tr("Time range"));
    setSizeAdjustPolicy(AdjustToContents);
    addItems({tr("All time"), tr("Last 24 hours"), tr("Last 7 days"), tr("Last 30 days"), tr("Last 90 days"),
              tr("Other range…")});
    setEnabled(session.ledger().mapping.firstSeen() != nullptr);
    connect(this, &QComboBox::activated, this, &RangeBox::pick);
    connect(&session, &Session::filterChanged, this, &RangeBox::showFilter);
    connect(&session, &Session::zoneChanged, this, &RangeBox::showFilter);
    showFilter();
}

void RangeBox::pick(int index)
{
    if (index == otherRange)
        askForRange();
    else if (index < otherRange)
        m_session.setSpan(index == allTime ? std::nullopt : std::optional(spans.at(index - 1)));
    showFilter();
}

void RangeBox::showFilter()
{
    const Filter& filter = m_session.filter();
    const std::optional<Duration> span = m_session.span();
    const auto text = [&](std::optional<Instant> time, const QString& otherwise) {
        return time ? m_session.zone().format(*time, "d MMM HH:mm") : otherwise;
    };
    const QString range = tr("%1 to %2").arg(text(filter.since, tr("The start")), text(filter.until, tr("now")));
    setToolTip(tr("First seen: %1").arg(range));
    removeItem(otherRange + 1);
    if (!span && filter.hasTimeRange())
        addItem(range);
    setCurrentIndex(span                    ? static_cast<int>(std::ranges::find(spans, *span) - spans.begin()) + 1
                    : filter.hasTimeRange() ? otherRange + 1
                                            : allTime);
}

void RangeBox::askForRange()
{
    auto* dialog = new QDialog(parentWidget());
    dialog->setWindowTitle(tr("Time range"));
    QLineEdit* since = newField(tr("The start"), "since");
    QLineEdit* until = newField(tr("Now"), "until");
    for (const auto& [field, time] :
         {std::pair{since, m_session.filter().since}, std::pair{until, m_session.filter().until}})
        field->setText(time ? m_session.zone().iso(*time).left(16).replace('T', ' ') : QString());
    auto* form = new QFormLayout;
    form->addRow(tr("From"), since);
    form->addRow(tr("Until"), until);
    auto* error = new Banner("message");
    QPushButton* cancel = newButton(tr("Cancel"), "close");
    QPushButton* show = newButton(tr("Show"), "confirm", Look::Primary);
    show->setDefault(true);
    const QString hint =
        tr("A date such as 2027-01-31, with a time such as 14:00 if you like (%1), or a span such as 36h.")
            .arg(m_session.zone().name());
    setContent(dialog, column({form, newParagraph(hint, Look::Muted), error, row({Stretch{}, cancel, show})}),
               {20, 16, 20, 16});
    dialog->setMinimumWidth(420);
    connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    connect(show, &QPushButton::clicked, this, [=, this] {
        std::array<std::optional<Instant>, 2> times;
        for (const QLineEdit* field : {since, until}) {
            if (field->text().trimmed().isEmpty())
                continue;
            const Result<Instant> time = parseTypedTime(field->text(), m_session.zone(), m_session.now());
            if (!time)
                return error->say(Banner::Tone::Error, time.error().message);
            times.at(field == until ? 1 : 0) = *time;
        }
        if (times[1] && times[0] >= times[1])
            return error->say(Banner::Tone::Error, tr("The range must begin before it ends."));
        m_session.setRange(times[0], times[1]);
        dialog->accept();
    });
    present(dialog);
}

} // namespace ledgerdesk

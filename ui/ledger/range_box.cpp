#include "ui/ledger/range_box.h"

#include "core/base/text.h"
#include "ui/kit/banner.h"
#include "ui/kit/form_dialog.h"
#include "ui/kit/kit.h"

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
        return time ? m_session.zone().format(*time, DateStyle::DayAndMonth, ClockStyle::Minutes) : otherwise;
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
    const Zone& zone = m_session.zone();
    auto* dialog = new FormDialog(
        "rangeDialog", tr("Time range"),
        tr("A date such as 2027-01-31, with a time such as 14:00 if you like (%1), or a span such as 36h.")
            .arg(zone.name()),
        tr("Show"), parentWidget());
    const auto addField = [&](const QString& label, const QString& ifEmpty, const char* name,
                              std::optional<Instant> time) {
        QLineEdit* field = newField(ifEmpty, name);
        field->setText(time ? zone.stamp(*time, ClockStyle::Minutes) : QString());
        dialog->form().addRow(label, field);
        return field;
    };
    const QLineEdit* since = addField(tr("From"), tr("The start"), "since", m_session.filter().since);
    const QLineEdit* until = addField(tr("Until"), tr("Now"), "until", m_session.filter().until);
    connect(dialog, &FormDialog::confirmed, this, [=, this] {
        const Result<Filter> filter = withTypedRange(m_session.filter(), since->text().trimmed(),
                                                     until->text().trimmed(), m_session.zone(), m_session.now());
        if (!filter)
            return dialog->message().say(Banner::Tone::Error, filter.error().message);
        m_session.setFilter(*filter);
        dialog->accept();
    });
    present(dialog);
}

} // namespace ledgerdesk

#include "ui/ledger/range_box.h"

#include "core/base/text.h"
#include "ui/kit/banner.h"
#include "ui/kit/form_dialog.h"
#include "ui/kit/kit.h"

namespace ledgerdesk {

namespace {

constexpr std::array<Duration, 4> spans{24h, 7 * 24h, 30 * 24h, 90 * 24h};
constexpr int allTime = 0;
constexpr int lastWeek = spans.size() + 1;
constexpr int otherRange = lastWeek + 1;

Bucket weekBefore(const Session& session)
{
    const Instant monday = bucketAround(session.now(), BucketUnit::Week, session.zone()).start;
    return bucketAround(monday - 1h, BucketUnit::Week, session.zone());
}

} // namespace

RangeBox::RangeBox(Session& session) : m_session(session)
{
    setObjectName("range");
    setAccessibleName(tr("Time range"));
    setSizeAdjustPolicy(AdjustToContents);
    addItems({tr("All time"), tr("Last 24 hours"), tr("Last 7 days"), tr("Last 30 days"), tr("Last 90 days"),
              tr("Last full week"), tr("Other range…")});
    setItemData(lastWeek, tr("Monday to Sunday"), Qt::ToolTipRole);
    connect(this, &QComboBox::activated, this, &RangeBox::pick);
    connect(&session, &Session::filterChanged, this, &RangeBox::showFilter);
    connect(&session, &Session::zoneChanged, this, &RangeBox::showFilter);
    showFilter();
}

void RangeBox::pick(int index)
{
    if (index == otherRange)
        askForRange();
    else if (const Bucket week = weekBefore(m_session); index == lastWeek)
        m_session.setRange(week.start, week.end);
    else if (index < lastWeek)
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
    const Bucket week = weekBefore(m_session);
    const bool isLastWeek = filter.since == week.start && filter.until == week.end;
    if (!span && !isLastWeek && filter.hasTimeRange())
        addItem(range);
    const auto place = [&]() -> int {
        if (span)
            return static_cast<int>(std::ranges::find(spans, *span) - spans.begin()) + 1;
        if (isLastWeek)
            return lastWeek;
        if (filter.hasTimeRange())
            return otherRange + 1;
        return allTime;
    };
    setCurrentIndex(place());
}

void RangeBox::askForRange()
{
    const Zone& zone = m_session.zone();
    auto* dialog =
        new FormDialog("rangeDialog", tr("Time range"),
                       tr("A date such as 2027-01-31, with a time such as 14:00 if you like (%1), or a span such as "
                          "36h. A date alone means the start of that day, so to include the 31st, end before the 1st.")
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
    const QLineEdit* until = addField(tr("Before"), tr("Now"), "until", m_session.filter().until);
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

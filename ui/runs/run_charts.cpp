#include "ui/runs/run_charts.h"

#include "core/base/text.h"
#include "ui/charts/time_chart.h"
#include "ui/kit/kit.h"

namespace ledgerdesk {

RunCharts::RunCharts(Session& session, QWidget* parent)
    : QWidget(parent), m_session(session), m_runs(new TimeChart(ChartData::Kind::RunsByState, "runsChart")),
      m_rate(new TimeChart(ChartData::Kind::DuplicateRate, "rateChart"))
{
    setContent(this, row({Grow{m_runs}, Grow{m_rate}}, 10));
    for (const TimeChart* chart : {m_runs, m_rate})
        connect(chart, &TimeChart::rangePicked, this,
                [this](Instant from, Instant to) { m_session.setRange(from, to); });
    connect(&session, &Session::viewChanged, this, &RunCharts::showView);
}

void RunCharts::showView()
{
    const FilterFigures& view = *m_session.view();
    const Ledger& ledger = m_session.ledger();
    Filter charted = view.filter;
    charted.keys.clear();
    charted.search.clear();
    ChartData runs = chartOf(ChartData::Kind::RunsByState, ledger, view.matching, withoutHidingIncident(charted),
                             m_session.zone(), m_session.now());
    ChartData rate =
        chartOf(ChartData::Kind::DuplicateRate, ledger, view.all, charted, m_session.zone(), m_session.now());
    runs.caption = tr("%1 · drag to zoom").arg(runs.caption);
    if (ledger.mapping.duplicates.source == DuplicateSource::None && !view.all.buckets.isEmpty())
        rate.emptyText += tr("\nClick the tile above for ways to count them.");
    if (!view.complete)
        runs.emptyText = rate.emptyText = tr("Counting…");
    m_runs->setData(runs);
    m_rate->setData(rate);
}

} // namespace ledgerdesk

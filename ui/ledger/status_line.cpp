#include "ui/ledger/status_line.h"

#include "core/base/text.h"
#include "ui/kit/caption.h"
#include "ui/kit/kit.h"

#include <QProgressBar>

namespace ledgerdesk {

namespace {

QString describeLink(const Ledger& ledger)
{
    const Address& address = ledger.definition.address;
    if (address.isFile())
        return address.isCopied() ? tr("CSV export") : tr("Local file");
    if (!address.ssh.isEmpty())
        return (ledger.encrypted ? tr("Encrypted, through %1") : tr("Through %1")).arg(elided(address.ssh, 30));
    return ledger.encrypted ? tr("Encrypted") : tr("Not encrypted");
}

} // namespace

StatusLine::StatusLine(Session& session)
    : m_session(session), m_text(newCaption("status")), m_progress(new QProgressBar),
      m_stop(newButton(tr("Stop"), "stopCounting", Look::Quiet))
{
    const Ledger& ledger = session.ledger();
    QLabel* link = newLabel(describeLink(ledger), Look::Muted, "link");
    link->setToolTip(asToolTip(ledger.definition.address.text()));

    m_progress->setFixedWidth(140);
    setFixedHeight(m_stop->sizeHint().height());
    QLabel* threshold = newLabel({}, Look::Muted, "threshold");
    const auto showThreshold = [threshold, &thresholds = ledger.thresholds] {
        threshold->setText(tr("Stuck after %1  ·").arg(thresholds.describe()));
        threshold->setToolTip(thresholds.isUniform() ? QString()
                                                     : asToolTip(thresholds.describe(thresholds.healthy.keys())));
    };
    showThreshold();
    connect(&session, &Session::summaryChanged, this, showThreshold);
    setContent(this, row({Grow{m_text}, m_progress, m_stop, threshold, link}));
    connect(m_stop, &QPushButton::clicked, this, [this] { m_session.live().cancelCount(); });
    connect(&session, &Session::summaryChanged, this, &StatusLine::showStatus);
    connect(&session, &Session::viewChanged, this, &StatusLine::showStatus);
    showStatus();
}

void StatusLine::setCounting(Counting counting)
{
    m_counting = counting;
    showStatus();
}

void StatusLine::showStatus()
{
    const LiveSummary& live = m_session.live();
    m_progress->setVisible(live.counting().has_value());
    m_stop->setVisible(live.counting().has_value());
    m_progress->setValue(static_cast<int>(live.counting().value_or(0) * 100));
    const std::optional<FilterFigures>& view = m_session.view();
    if (m_counting == Counting::Nothing || !view || live.summary().slices.isEmpty())
        return m_text->setText(live.counting() ? tr("Counting…") : QString());

    const Filter filter = m_counting == Counting::MatchingRuns ? view->filter : view->filter.scope();
    QString runs =
        countedRuns((filter.looksAtText() || filter != view->filter ? view->all : view->matching).total.rows());
    const auto count = [&]() -> QString {
        if (!view->complete)
            return tr("%1 counted so far").arg(runs);
        if (filter.isSearch())
            return tr("Searching all time · %1 in the tiles").arg(runs);
        if (filter.looksAtText())
            return tr("%1 in the tiles").arg(runs);
        return runs;
    };
    QStringList parts{count(), tr("as of %1").arg(m_session.zone().format(live.summary().now, DateStyle::None))};
    if (const Duration age = live.summary().now - live.summary().oldestCount(); age >= 10s)
        parts << (live.summary().findsNewRuns ? tr("older runs counted %1 before that (F5 recounts)")
                                              : tr("claims only; the rest counted %1 before that (F5 recounts)"))
                     .arg(formatAge(age));
    m_text->setText(parts.join("  ·  "));
}

} // namespace ledgerdesk

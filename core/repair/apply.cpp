#include "core/repair/apply.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/repair/new_header.h"
#include "core/repair/undo.h"

#include <QElapsedTimer>

#include <ranges>
#include <span>
#include <thread>

namespace ledgerdesk {

namespace {

using Kind = Outcome::Kind;

class Applier {
public:
    Applier(Store& store, const Plan& plan, RepairHeader header, Report& report)
        : m_store(store), m_ledger(store.ledger()), m_plan(plan), m_header(std::move(header)), m_report(report),
          m_versions(m_ledger, plan.action), m_circumstances(m_ledger.circumstances({}))
    {
        m_circumstances.thresholds = plan.thresholds;
    }

    /// A batch that is rejected, or meets a lock, is halved until the runs at fault stand alone.
    Result<> apply(const QList<qsizetype>& steps)
    {
        QList<Outcome> outcomes(steps.size());
        const QHash<qint64, AuditEntry> undone =
            m_plan.undoes.isEmpty()
                ? QHash<qint64, AuditEntry>()
                : TRY(entriesUndoneBy(m_store, m_plan.undoes,
                                      listOf(steps, [&](qsizetype index) { return m_plan.steps[index]; })));
        Result<> changed = m_store.change(batchOf(steps, undone, outcomes));
        const Error::Kind kind = changed ? Error::Kind::Failed : changed.error().kind;
        if (!changed && kind == Error::Kind::CommitUnknown)
            return settleLostCommit(steps, outcomes, changed.error());
        // With no verdicts, it was the ledger as a whole that could not be had.
        const bool judged = outcomes.first().kind != Kind::NotTried;
        if (!changed && (!judged || (kind != Error::Kind::Rejected && kind != Error::Kind::Busy)))
            return changed;
        if (!changed && steps.size() > 1 && (kind == Error::Kind::Rejected || ++m_waits <= mostWaits)) {
            TRY(apply(steps.first(steps.size() / 2)));
            return apply(steps.sliced(steps.size() / 2));
        }
        if (!changed && steps.size() > 1)
            return changed;
        if (!changed)
            outcomes = {{Kind::Skipped, kind == Error::Kind::Busy ? Reason::Locked : Reason::Rejected,
                         changed.error().message}};
        record(steps, outcomes);
        return {};
    }

private:
    static constexpr int mostWaits = 12;

    void record(const QList<qsizetype>& steps, const QList<Outcome>& outcomes)
    {
        for (const auto& [step, outcome] : std::views::zip(steps, outcomes))
            m_report.outcomes[step] = outcome;
    }

    Batch batchOf(const QList<qsizetype>& steps, const QHash<qint64, AuditEntry>& undone, QList<Outcome>& outcomes)
    {
        Batch batch{.header = m_header, .deletes = m_plan.deletes};
        for (const qsizetype index : steps)
            batch.targets << m_plan.steps[index].run;
        batch.decide = [&](const Held& held) {
            const UndoJudge undoJudge(m_ledger, m_plan.undoes, held.history);
            m_circumstances.now = held.now;
            QList<Edit> edits;
            for (const auto& [target, standing] : std::views::enumerate(held.standings)) {
                const Step& step = m_plan.steps[steps[target]];
                const auto entry = undone.constFind(step.undoes);
                Verdict verdict{Permission::Refused, Reason::Locked};
                if (!standing.locked)
                    verdict = entry == undone.cend() ? judgeAgain(step, standing) : undoJudge.judge(*entry, standing);
                outcomes[target] = verdict.permits(m_plan.forced)
                                       ? Outcome{Kind::Changed}
                                       : Outcome{Kind::Skipped, verdict.reason, verdict.detail};
                if (outcomes[target].kind != Kind::Changed)
                    continue;
                edits << Edit{.target = target,
                              .number = steps[target] + 1,
                              .undoesNumber = step.undoes,
                              .assignments = step.assignments,
                              .threshold = m_plan.thresholds.of(step.workflow).value()};
                if (entry != undone.cend())
                    addRestore(edits.last(), *entry, undoJudge.needsNewId(*entry, standing));
            }
            return edits;
        };
        batch.verify = [&](const Edit& edit, const std::optional<Run>& after, Instant now) -> Result<> {
            if (!edit.restore)
                return after ? checkEffect(*after, now) : Result<>();
            if (const QStringList rewritten = differences(m_ledger, *edit.restore, after->row); !rewritten.isEmpty())
                outcomes[edit.target].detail = tr("Restored, but the server rewrote: %1.").arg(rewritten.join(", "));
            else if (edit.renumbered)
                outcomes[edit.target].detail = tr("Restored under a new id, since another run has its old one.");
            return {};
        };
        return batch;
    }

    void addRestore(Edit& edit, const AuditEntry& entry, bool renumbered) const
    {
        edit.restore = imageToRestore(m_ledger, entry);
        edit.restoreFrom = entry.at;
        edit.renumbered = renumbered;
        if (renumbered)
            edit.restore->remove(m_ledger.identity().first());
    }

    Verdict judgeAgain(const Step& step, const Standing& standing) const
    {
        if (m_plan.action == Action::Import)
            return standing.matches.isEmpty() && standing.siblings.isEmpty()
                       ? Verdict()
                       : Verdict{Permission::Refused, Reason::AlreadyThere};
        const bool replaced =
            standing.matches.isEmpty() && !standing.siblings.isEmpty() && m_ledger.table.isUnique(m_ledger.mapping.key);
        if (replaced || (standing.matches.size() == 1 && m_versions.of(standing.matches.first().row) != step.version))
            return {Permission::Refused, Reason::Moved};
        return judgeStanding(m_plan.action, standing, m_circumstances);
    }

    /// A mapping can be wrong about what its assignments do. The row itself says.
    Result<> checkEffect(const Run& after, Instant now) const
    {
        if (m_plan.action == Action::Set)
            return {};
        bool achieved = false;
        switch (*rewriteFor(m_plan.action == Action::Import ? Action::MarkDone : m_plan.action,
                            m_plan.releaseBy.value_or(ReleaseBy::Delete))) {
        case Rewrite::Done: achieved = after.state == State::Done; break;
        case Rewrite::Failed: achieved = after.state == State::Failed; break;
        case Rewrite::Queued: achieved = after.state == State::Queued; break;
        case Rewrite::Unlock: achieved = after.state != State::Done; break;
        case Rewrite::Expire: achieved = after.state != State::Done && after.signs.leaseEnd <= now; break;
        }
        if (!achieved)
            return fail(Error::Kind::Rejected,
                        tr("It would have left the run %1. Check what the mapping sets for this repair.")
                            .arg(nameOf(after.state)));
        return {};
    }

    /// The audit rows commit with the changes, so they say what happened: once the lost transaction has let go of its
    /// rows.
    Result<> settleLostCommit(const QList<qsizetype>& steps, QList<Outcome> outcomes, const Error& error)
    {
        const auto firstChanged = std::ranges::find(outcomes, Kind::Changed, &Outcome::kind);
        const qsizetype witness = firstChanged == outcomes.end() ? -1 : steps[firstChanged - outcomes.begin()];
        std::optional<bool> committed = witness < 0 ? std::optional(true) : std::nullopt;
        m_store.setStop({});
        constexpr int attempts = 6;
        for (int attempt = 0; attempt < attempts && !committed; ++attempt) {
            std::this_thread::sleep_for(attempt * 200ms);
            committed = wasCommitted(witness);
        }
        for (Outcome& outcome : outcomes) {
            if (outcome.kind == Kind::Changed && committed != true)
                outcome = {committed ? Kind::NotTried : Kind::Unknown};
        }
        record(steps, outcomes);
        return committed == true ? Result<>() : fail(error);
    }

    std::optional<bool> wasCommitted(qsizetype index)
    {
        const Step& step = m_plan.steps[index];
        // A row that was being put back cannot be seen to be held, so for it only a yes is certain.
        bool held = m_plan.action == Action::Import;
        const Batch probe{m_header, {step.run}, [&](const Held& rows) {
                              const Standing& standing = rows.standings.first();
                              held |= standing.locked || (step.undoes != 0 && !m_plan.deletes &&
                                                          (standing.matches.isEmpty() ||
                                                           standing.matches.first().keyCells != step.run.keyCells));
                              return QList<Edit>();
                          }};
        const bool probed = m_store.change(probe).has_value();
        const Result<AuditEntries> entries =
            m_store.audit({.repair = m_header.id, .keys = {step.run.keyCells.last().text}, .withImages = false});
        if (entries && std::ranges::contains(*entries, index + 1, &AuditEntry::number))
            return true;
        return entries && probed && !held ? std::optional(false) : std::nullopt;
    }

    Store& m_store;
    const Ledger& m_ledger;
    const Plan& m_plan;
    RepairHeader m_header;
    Report& m_report;
    Versions m_versions;
    Circumstances m_circumstances;
    int m_waits = 0;
};

/// Workers wait for the rows that a batch holds, so its size follows how long the last one took.
class BatchSizer {
public:
    explicit BatchSizer(const Plan& plan) : m_plan(plan) {}

    /// The first of these steps: fewer if their rows are long.
    QList<qsizetype> next(std::span<const qsizetype> steps) const
    {
        QList<qsizetype> batch;
        qint64 longest = 0;
        for (const qsizetype index : steps | std::views::take(m_size)) {
            longest = std::max(longest, m_plan.steps[index].size);
            if (!batch.isEmpty() && longest * (batch.size() + 1) > charactersAtOnce)
                break;
            batch << index;
        }
        return batch;
    }

    void took(Duration time)
    {
        // With no index on the key even the smallest batch scans the table. Shrinking would only repeat that.
        constexpr Duration patience = 200ms;
        m_quickest = std::min(m_quickest, time);
        const qsizetype largest = m_quickest * 8 > patience ? 5000 : 1000;
        m_size = time < std::max(patience, m_quickest * 3) ? std::min(m_size * 2, largest)
                                                           : std::max<qsizetype>(m_size / 2, 50);
    }

private:
    const Plan& m_plan;
    qsizetype m_size = 100;
    Duration m_quickest = Duration::max();
};

} // namespace

QString Outcome::why() const
{
    if (kind == Kind::NotTried)
        return tr("Not changed: the repair stopped before this run.");
    if (kind == Kind::Unknown)
        return tr("Unknown: the connection was lost while committing. It changed if and only if the audit lists it.");
    return explain(reason, detail);
}

qint64 Report::count(Outcome::Kind kind) const
{
    return std::ranges::count(outcomes, kind, &Outcome::kind);
}

QList<OutcomeGroup> Report::groups() const
{
    QMap<std::tuple<bool, Kind, Reason, QString>, OutcomeGroup> alike;
    for (const auto& [index, outcome] : std::views::enumerate(outcomes)) {
        OutcomeGroup& group = alike[{outcome.kind != Kind::Changed, outcome.kind, outcome.reason, outcome.detail}];
        group.outcome = outcome;
        group.steps << index;
    }
    return alike.values();
}

Result<Report> applyPlan(Store& store, const Plan& plan, const QString& reason, const std::stop_token& stop,
                         const ApplyProgress& progress)
{
    TRY(checkAnswers(store.ledger(), plan.action));
    RepairHeader header = TRY(newHeader(plan.action, reason));
    header.releaseBy = plan.action == Action::Release ? plan.releaseBy : std::nullopt;
    header.forced = plan.forced;
    header.threshold = plan.thresholds.longest().value();
    header.undoes = plan.undoes;

    Report report{header.id, QList<Outcome>(plan.steps.size())};
    QList<qsizetype> wanted;
    for (const auto& [index, step] : std::views::enumerate(plan.steps)) {
        if (plan.changes(step))
            wanted << index;
        else
            report.outcomes[index] = {Kind::Refused, step.verdict.reason, step.verdict.detail};
    }

    Applier applier(store, plan, header, report);
    BatchSizer sizer(plan);
    for (qsizetype done = 0; done < wanted.size() && !stop.stop_requested();) {
        QElapsedTimer timer;
        timer.start();
        const QList<qsizetype> batch = sizer.next(std::span(wanted).subspan(done));
        if (const Result<> applied = applier.apply(batch); !applied) {
            if (applied.error().kind != Error::Kind::Cancelled)
                report.stoppedBy = applied.error();
            break;
        }
        done += batch.size();
        sizer.took(Duration(timer.elapsed()));
        if (progress)
            progress(done, wanted.size());
        // A worker that polls for a whole-file lock would otherwise never find it free.
        if (store.ledger().definition.address.isFile() && done < wanted.size())
            std::this_thread::sleep_for(Duration(timer.elapsed() / 4));
    }
    return report;
}

} // namespace ledgerdesk

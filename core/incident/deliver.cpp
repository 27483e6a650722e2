#include "core/incident/deliver.h"

#include "core/base/lists.h"
#include "core/base/pause.h"
#include "core/base/text.h"
#include "core/incident/sendable.h"
#include "core/incident/signing.h"
#include "core/model/rules/rules.h"
#include "core/repair/header.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Kind = Outcome::Kind;

Outcome outcomeOf(const HttpAnswer& answer)
{
    if (!answer.wasSent)
        return {Kind::Skipped, Reason::NotAccepted, tr("It could not be reached: %1.").arg(answer.trouble)};
    // A gateway that gave up may have passed it on.
    if (QList{0, 502, 504, 520, 524}.contains(answer.status))
        return {Kind::Unknown, Reason::None,
                tr("it was sent, and may or may not have arrived (%1).")
                    .arg(answer.status == 0 ? answer.trouble : QString("HTTP %1").arg(answer.status))};
    if (answer.status / 100 == 2)
        return {Kind::Changed};
    return {Kind::Skipped, Reason::NotAccepted,
            (answer.status / 100 == 3 ? tr("It answered HTTP %1, and a redirect is never followed.")
                                      : tr("It answered HTTP %1."))
                .arg(answer.status)};
}

class Courier {
public:
    Courier(Store& store, const Plan& plan, RepairHeader header, SendableQuery query, const Post& post)
        : m_store(store), m_destination(*plan.destination), m_header(std::move(header)), m_query(std::move(query)),
          m_post(post), m_workflows(setOf(plan.steps, &Step::workflow))
    {
    }

    /// An error ends the delivery. The outcome holds whatever had come of this run by then.
    Result<> send(const Step& step, Outcome& outcome, bool isLast)
    {
        std::optional<HttpAnswer> answer;
        for (int tries = 1;; ++tries) {
            TRY(pauseUntil(m_next, m_store.stop()));
            answer = TRY(attempt(step, outcome));
            const bool isBusy = answer && (answer->status == 429 || answer->status == 503);
            const Duration pause = answer ? answer->retryAfter.value_or(isBusy ? 1s * tries : 0s) : 0s;
            if (pause > longestPause)
                return fail(
                    Error::Kind::Busy,
                    tr("The worker asks for a pause of %1. Deliver the rest after that.").arg(formatAge(pause)));
            m_next = std::max(m_next, Clock::now() + pause);
            if (!isBusy || tries == mostTries)
                break;
        }
        if (!answer || (isLast && outcome.kind != Kind::Changed))
            return {};
        m_failures = outcome.kind == Kind::Changed ? 0 : m_failures + 1;
        if (m_failures == mostFailures)
            return fail(Error::Kind::Refused,
                        tr("%1 in a row were not accepted, so the rest were not sent.").arg(mostFailures));
        if (m_triedWorkflows.contains(step.workflow))
            return {};
        m_triedWorkflows << step.workflow;
        if (outcome.kind == Kind::Skipped)
            return fail(Error::Kind::Refused,
                        tr("The trial run was not accepted, so the rest were not sent. %1").arg(outcome.detail));
        const QString doubt =
            TRY(whyNotClaimed(step, isLast ? std::min<Duration>(m_destination.patience, 3s) : m_destination.patience));
        if (isLast)
            outcome.detail = doubt;
        return isLast || doubt.isEmpty()
                   ? Result<>()
                   : fail(Error::Kind::Refused,
                          tr("The trial run was %1. %2 So the rest were not sent.").arg(printable(step.key()), doubt));
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr int mostTries = 5;
    static constexpr int mostFailures = 5;
    static constexpr Duration longestPause = 5min;

    /// Nothing if it was not sent after all.
    Result<std::optional<HttpAnswer>> attempt(const Step& step, Outcome& outcome)
    {
        const auto look = [&] {
            return readSendable(m_store, {step.run}, m_query).transform([](const QList<Sendable>& one) {
                return one.first();
            });
        };
        const auto skip = [&](const Verdict& verdict) { outcome = {Kind::Skipped, verdict.reason, verdict.detail}; };
        const Sendable before = TRY(look());
        if (!before.step.verdict.permits(false)) {
            skip(before.step.verdict);
            return std::nullopt;
        }
        m_mark = before.mark;
        TRY(record(step, Action::Deliver, {{"to", Cell::ofText(m_destination.shownUrl())}}));
        // Of two operators who record an attempt at once, at least one now sees the other's.
        const Result<Sendable> after = look();
        if (!after || !after->step.verdict.permits(false) || after->mark != m_mark) {
            TRY(record(step, Action::NotDelivered, {{"answer", Cell::ofText("not sent")}}));
            const Verdict verdict = TRY(after).step.verdict;
            skip(verdict.permits(false) ? Verdict{Permission::Refused, Reason::Moved} : verdict);
            return std::nullopt;
        }
        m_next = Clock::now() + std::chrono::duration_cast<Clock::duration>(1s / m_destination.rate);
        HttpPost post = TRY(signedPost(m_destination, step.run.keyCells.last().text, after->payload, localNow()));
        post.via = m_store.ledger().definition.address.ssh;
        HttpAnswer answer = m_post(post);
        outcome = outcomeOf(answer);
        if (outcome.kind != Kind::Unknown) // An attempt with no answer in the audit is one whose fate is unknown.
            TRY(record(
                step, outcome.kind == Kind::Changed ? Action::Delivered : Action::NotDelivered,
                {{"answer", Cell::ofText(answer.status == 0 ? answer.trouble : QString::number(answer.status))}}));
        return answer;
    }

    /// A worker may answer before it claims, and may make another key of what it is sent. Only the ledger shows that it
    /// has not.
    Result<QString> whyNotClaimed(const Step& step, Duration patience)
    {
        const Clock::time_point end = Clock::now() + patience;
        for (Duration pause = 10ms; Clock::now() < end; pause = std::min<Duration>(pause * 2, 500ms)) {
            const auto [rows, mark] = TRY(readRowsOfKey(m_store, step.run));
            const QString workflow = rows.value(0).workflow;
            if (mark != m_mark && workflow != step.workflow && m_workflows.contains(workflow))
                return tr("It was claimed by another workflow, %1.").arg(printable(workflow));
            if (mark != m_mark)
                return QString();
            TRY(pauseUntil(Clock::now() + pause, m_store.stop()));
        }
        return tr("It was sent, but after %1 the ledger does not show that key claimed. The worker may take its key "
                  "from a header, and may have done the work under another.")
            .arg(formatAge(patience));
    }

    /// An answer has the number after its attempt's.
    Result<> record(const Step& step, Action action, const RowSnapshot& facts)
    {
        m_header.action = action;
        return m_store.record({{.repair = m_header,
                                .number = ++m_entries,
                                .key = step.key(),
                                .bareKey = step.run.keyCells.last().text,
                                .workflow = step.workflow,
                                .after = facts}});
    }

    Store& m_store;
    const Destination& m_destination;
    RepairHeader m_header;
    SendableQuery m_query;
    const Post& m_post;
    Clock::time_point m_next;
    QString m_mark; ///< Of the last key that was sent, as it was then.
    qint64 m_entries = 0;
    int m_failures = 0;        ///< In a row.
    QSet<QString> m_workflows; ///< Of all the runs.
    QSet<QString> m_triedWorkflows;
};

} // namespace

Result<RepairResult> deliver(Store& store, const Plan& plan, const QString& reason, const ApplyProgress& progress,
                             const Post& post)
{
    const Destination& destination = *plan.destination;
    TRY(checkAnswers(store.ledger(), Action::Deliver));
    TRY(checkDestination(destination, store.ledger().definition.address));
    TRY(signedPost(destination, {}, {}, {}));
    const RepairHeader header = TRY(newHeader(reason));
    Courier courier(store, plan, header,
                    {TRY(pathIn(store.ledger(), destination.body)),
                     plan.sendsAgain ? std::optional(plan.madeAt) : std::nullopt, header.id},
                    post);
    RepairResult result = plan.resultBeforeApplying(header.id);
    const qint64 total = plan.changeCount();
    qint64 done = 0;
    for (const auto& [step, outcome] : std::views::zip(plan.steps, result.outcomes)) {
        if (!plan.changes(step))
            continue;
        if (const Result<> sent = courier.send(step, outcome, done + 1 == total); !sent) {
            if (sent.error().kind != Error::Kind::Cancelled)
                result.stoppedBy = sent.error();
            break;
        }
        if (progress)
            progress(++done, total);
    }
    return result;
}

} // namespace ledgerdesk

#include "core/summary/run_order.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/evidence.h"
#include "core/model/stored_time.h"
#include "core/store/ranges.h"

#include <mutex>
#include <variant>

namespace ledgerdesk {

namespace {

using By = RunOrder::By;

/// Numbers come before texts.
using Value = std::variant<long double, QString>;

struct Ranked {
    std::optional<Value> value;
    Run run;
};

std::optional<Value> textValue(const QString& text)
{
    return text.isEmpty() ? std::nullopt : std::optional<Value>(text.toCaseFolded());
}

std::optional<Value> columnValue(const Ledger& ledger, const Run& run, const QString& name)
{
    const Cell cell = run.row.value(ledger.table.indexOf(name));
    const TimeColumn* time = ledger.mapping.time(name);
    if (const auto instant = time ? readTime(cell, time->format, ledger.naiveZone) : std::nullopt)
        return static_cast<long double>(millis(*instant));
    // As it is shown, so that an order cannot give a secret away.
    const QString text = ledger.table.find(name) ? ledger.shown(name, cell, Secrets::Masked) : run.picked.value(name);
    bool isNumber = false;
    if (const qint64 whole = text.toLongLong(&isNumber); isNumber)
        return static_cast<long double>(whole);
    const double number = text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? Value(number) : textValue(text);
}

std::optional<Value> valueOf(const Ledger& ledger, const Run& run, const RunOrder& order, Instant now)
{
    const auto since = [&](std::optional<Instant> time, int sign) {
        return time ? std::optional<Value>(static_cast<long double>(sign * millis(*time))) : std::nullopt;
    };
    switch (order.by) {
    case By::State: return textValue(ledger.stateLabel(run, now));
    case By::Key: return textValue(run.key());
    case By::Workflow: return textValue(run.workflow);
    case By::FirstSeen: return since(run.firstSeen, 1);
    case By::Age: return since(run.ageFrom(), -1);
    case By::Holder: return textValue(holderLabel(run));
    case By::Duplicates:
        return run.duplicates ? std::optional<Value>(static_cast<long double>(*run.duplicates)) : std::nullopt;
    case By::Found: return textValue(run.foundIn);
    case By::Error: return textValue(ledger.shown(run, Field::Error, Secrets::Masked));
    case By::Column: return columnValue(ledger, run, order.column);
    }
    Q_UNREACHABLE();
}

/// Among equals, the newest.
bool comesBefore(const Ranked& a, const Ranked& b, const RunOrder& order)
{
    if (a.value == b.value)
        return std::tie(b.run.firstSeen, b.run.id) < std::tie(a.run.firstSeen, a.run.id);
    return a.value && (!b.value || (order.descending ? *b.value < *a.value : *a.value < *b.value));
}

} // namespace

Result<Runs> readSorted(Surveyor& store, const Summary& summary, PageQuery query, const RunOrder& order)
{
    const auto tooMany = [] {
        return fail(
            Error::Kind::Refused,
            tr("More than %1 match, which is too many to sort. Narrow the filter first.").arg(countedRuns(mostSorted)));
    };
    if (!query.filter.looksAtText() && !query.filter.judgesClaims() && summary.rows(query.filter) > mostSorted)
        return tooMany();

    const Instant now = TRY(store.now());
    const qint64 wanted = std::exchange(query.limit, 20'000);
    // Each is a short read by id, where one long page after another would be a scan each.
    // A search does not wait for the count.
    const QList<IdSpan> spans = query.filter.isSearch() ? QList{IdSpan()} : summary.spansHolding(query.filter);
    std::mutex mutex;
    qint64 read = 0;
    QList<Ranked> best;
    const auto rank = [&](const Runs& page) -> Result<> {
        const std::scoped_lock lock(mutex);
        read += page.size();
        if (read > mostSorted)
            return tooMany();
        for (const Run& run : page)
            best << Ranked{valueOf(store.ledger(), run, order, now), run};
        std::ranges::stable_sort(best, [&](const Ranked& a, const Ranked& b) { return comesBefore(a, b, order); });
        best.resize(std::min<qsizetype>(best.size(), wanted));
        return {};
    };
    TRY(onTwoConnections(store, spans.size(), [&](Surveyor& worker, qsizetype index) -> Result<> {
        PageQuery part = query;
        if (spans[index] != IdSpan())
            part.within = QList{spans[index]};
        for (;;) {
            const Runs page = TRY(worker.page(part));
            TRY(rank(page));
            if (page.size() < part.limit)
                return {};
            part.after = page.last().position;
        }
    }));
    Runs runs = listOf(best, &Ranked::run);
    return runs;
}

} // namespace ledgerdesk

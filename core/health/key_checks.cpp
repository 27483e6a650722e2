#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/store/ranges.h"

#include <QRegularExpression>
#include <QSet>

#include <ranges>
#include <vector>

namespace ledgerdesk {

namespace {

using Case = OddKeyQuery::Case;

constexpr qint64 sampledKeys = 100'000;

Filter filterFor(const QList<Row>& keys)
{
    return {.keys = textsOf(keys.mid(0, 1000), joinKey)};
}

QString inQuotes(const Row& key)
{
    return key.last().isNull() ? "NULL" : '"' + joinKey(key) + '"';
}

/// The case of all but a few of the keys.
Case usualCase(const QList<Row>& keys)
{
    qsizetype notUpper = 0;
    qsizetype notLower = 0;
    for (const Row& key : keys) {
        notUpper += key.last().text.isUpper() ? 0 : 1;
        notLower += key.last().text.isLower() ? 0 : 1;
    }
    if (notUpper * 100 <= keys.size())
        return Case::Upper;
    if (notLower * 100 <= keys.size())
        return Case::Lower;
    return Case::Any;
}

Findings findBrokenKeys(QList<Row> keys)
{
    static const QRegularExpression broken(
        R"(\A\s*\z|(?<![A-Za-z0-9])(undefined|null|NaN)(?![A-Za-z0-9])|\[object |\{\{)");
    keys.removeIf([](const Row& key) { return !broken.match(key.last().text).hasMatch(); });
    if (keys.isEmpty())
        return {};
    return {{.id = "broken-keys",
             .severity = Severity::Error,
             .message = tr("Some keys are empty, or come from an expression that found no value."),
             .evidence = textsOf(keys, inQuotes),
             .why = tr("Every delivery that lacks the value gets the same key, so the first runs and the rest are "
                       "dropped as duplicates. A NULL key guards nothing at all."),
             .fix = tr("Mend the expression that builds the key, and make the workflow fail when the value is missing. "
                       "Then deliver the dropped items again."),
             .runs = filterFor(keys)}};
}

Result<Findings> findTwins(Surveyor& store, const QList<Row>& sample, const QList<Row>& odd)
{
    // An odd key's twin may be anywhere in the table, and its usual spelling finds it there.
    QStringList spellings;
    for (const Row& key : odd.mid(0, 2000)) {
        const QString bare = key.last().text.trimmed();
        spellings << bare << bare.toUpper() << bare.toLower();
    }
    spellings.removeDuplicates();
    QList<Row> keys = sample + odd;
    for (const Run& run :
         spellings.isEmpty()
             ? Runs()
             : TRY(store.page({.filter = {.keys = spellings}, .limit = sampledKeys, .withDuplicates = false})))
        keys << run.keyCells;

    QHash<QString, Row> first;
    QMap<QString, QList<Row>> twins;
    for (const Row& key : std::as_const(keys)) {
        const QString bare = key.last().text.trimmed().toCaseFolded();
        const QString folded = key.size() == 1 ? bare : joinKey(key.first(key.size() - 1)) + '\n' + bare;
        const Row& known = *(first.contains(folded) ? first.find(folded) : first.insert(folded, key));
        if (!bare.isEmpty() && known.last().text != key.last().text)
            twins[folded] = {known, key};
    }
    if (twins.isEmpty())
        return Findings();
    QList<Row> all;
    for (const QList<Row>& pair : std::as_const(twins))
        all << pair;
    return Findings{
        {.id = "twin-keys",
         .message = tr("Some keys differ only in case or padding."),
         .evidence = textsOf(
             twins,
             [](const QList<Row>& pair) { return tr("%1 and %2").arg(inQuotes(pair.first()), inQuotes(pair.last())); }),
         .why = tr("The ledger takes them for different keys. If they stand for the same thing, its work ran twice."),
         .fix = tr("Trim the key and put it in one case before the claim. If case does tell these apart, as in some "
                   "providers' ids, nothing is wrong."),
         .runs = filterFor(all)}};
}

Findings findLooseCollation(const TableFacts& facts, QList<Row> sample)
{
    // Only where case carries meaning, as in ids like evt_1NqR8z. It merges no keys like ORD-1042 or Order-1042.
    static const QRegularExpression mixed(
        R"((?=[A-Za-z0-9]*[0-9])(?=[A-Za-z0-9]*[a-z])(?=[A-Za-z0-9]+[A-Z])[A-Za-z0-9]{3,}=*\z)");
    if (facts.looseCollation.isEmpty())
        return {};
    sample = sample.mid(0, 2000);
    const qsizetype all = sample.size();
    sample.removeIf([](const Row& key) { return !mixed.match(key.last().text).hasMatch(); });
    QSet<QString> letters;
    for (const Row& key : std::as_const(sample))
        letters << QString(key.last().text).removeIf([](QChar c) { return !c.isLetter(); });
    if (letters.size() * 20 < std::max<qsizetype>(all, 1))
        return {};
    return {
        {.id = "loose-collation",
         .message = tr("The key's column ignores case, but the keys depend on it."),
         .evidence = QStringList(tr("It is compared as %1").arg(facts.looseCollation)) +
                     textsOf(sample.mid(0, 3),
                             [](const Row& key) { return tr("A key that uses both cases: %1").arg(inQuotes(key)); }),
         .why = tr("Two different keys that differ only in case count as one, and the second is dropped as a duplicate "
                   "without a trace."),
         .fix = facts.makeKeyExact.isEmpty()
                    ? tr("Make the table anew, without that collation on the key.")
                    : tr("Compare keys exactly. This rewrites the table, so pick a quiet time."),
         .sql = facts.makeKeyExact.isEmpty() ? QString() : facts.makeKeyExact + ';'}};
}

bool hasLength(const Row& key, qint64 length)
{
    return key.last().text.size() >= length && key.last().text.toUcs4().size() == length;
}

/// Hashes and UUIDs fill their column by design.
bool isFixedWidthId(const Row& key)
{
    static const QRegularExpression id(
        R"(\A([0-9a-fA-F]{32}|[0-9a-fA-F]{40}|[0-9a-fA-F]{64}|[0-9a-fA-F]{128}|[0-9A-HJKMNP-TV-Z]{26}|[\w+/-]{22,86}={1,2}|.*[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})\z)");
    return id.match(key.last().text).hasMatch();
}

Findings findCutKeys(const TableFacts& facts, QList<Row> keys)
{
    keys.removeIf([&](const Row& key) {
        return facts.keyLength == 0 || !hasLength(key, facts.keyLength) || isFixedWidthId(key);
    });
    if (keys.isEmpty())
        return {};
    return {
        {.id = "cut-keys",
         .message = tr("Some keys fill their column's %1 characters exactly, and may have been cut off.")
                        .arg(formatCount(facts.keyLength)),
         .evidence = textsOf(keys, inQuotes),
         .why = tr(
             "Keys that differ only past that length count as one, and all but the first are dropped as duplicates."),
         .fix = tr("Widen the column, or use a hash of the whole key. Keys that were cut will not match their next "
                   "delivery after that."),
         .sql = facts.widenKey.isEmpty() ? QString() : facts.widenKey + ';',
         .runs = filterFor(keys)}};
}

} // namespace

Result<Findings> checkUniqueness(const CheckContext& context)
{
    const Ledger& ledger = context.ledger();
    if (ledger.table.isUnique(ledger.mapping.key))
        return Findings();
    constexpr qint64 mostListed = 1000;
    const QList<Frequent> twice = TRY(context.store.frequent({.topic = Topic::RepeatedWork, .limit = mostListed}));
    // What guards a view's table, or part of a table, cannot be seen from here. What it let through can.
    if (twice.isEmpty() && (ledger.table.isView || context.facts.hasOtherUniqueKey))
        return Findings();
    const QString count = twice.size() == mostListed ? tr("at least %1 keys").arg(formatCount(mostListed))
                                                     : counted(twice.size(), tr("%1 key"), tr("%1 keys"));
    const bool keepsRepeats = ledger.mapping.duplicates.source == DuplicateSource::DuplicateState;
    Finding finding{
        .id = "no-unique-key",
        .severity = Severity::Error,
        .message = twice.isEmpty() ? tr("Nothing makes the claim atomic: the key is not unique.")
                                   : tr("Nothing makes the claim atomic, and %1 ran more than once.").arg(count),
        .evidence = textsOf(
            twice, [](const Frequent& key) { return tr("%1: done %2 times").arg(key.text, formatCount(key.count)); }),
        .why = tr("Two deliveries that arrive together both find no row, both claim the key, and both do the work."),
        .fix = keepsRepeats ? tr("Move the rows that record duplicates to a table of their own, add a unique index, "
                                 "and claim by an insert that may lose.")
                            : tr("Remove the repeated rows, add a unique index, and claim by an insert that may lose."),
        .sql = ledger.table.isView ? QString() : context.facts.makeKeyUnique + ';'};
    if (twice.isEmpty())
        finding.evidence
            << tr("No unique index covers %1. No key has run twice yet").arg(ledger.mapping.key.join(", "));
    else
        finding.runs = Filter{.keys = textsOf(twice, [](const Frequent& key) { return key.text; })};
    return Findings{finding};
}

Result<Findings> checkKeySpelling(const CheckContext& context)
{
    Surveyor& store = context.store;
    const TableFacts& facts = context.facts;
    const QList<Row> sample = TRY(store.recentKeys(sampledKeys));
    const bool allFull = std::ranges::all_of(sample, [&](const Row& key) { return hasLength(key, facts.keyLength); });
    const OddKeyQuery query{.parts = {"undefined", "null", "NaN", "[object ", "{{"},
                            .usual = usualCase(sample),
                            .length = allFull ? 0 : facts.keyLength};
    const QList<IdSpan> spans = context.summary.spansHolding({});
    std::vector<QList<Row>> parts(spans.size());
    TRY(onTwoConnections(store, spans.size(), [&](Surveyor& worker, qsizetype index) -> Result<> {
        OddKeyQuery part = query;
        part.ids = spans[index];
        parts[index] = TRY(worker.oddKeys(part));
        return {};
    }));
    QList<Row> odd = parts | std::views::join | std::ranges::to<QList>();
    // Where every key is as long as it can be, only one that ends in mid-word or on a separator shows a cut.
    static const QRegularExpression openEnded(R"([-_:/ .]\z)");
    const bool fixedWidth = allFull && std::ranges::none_of(sample, [](const Row& key) {
                                return openEnded.match(key.last().text).hasMatch();
                            });
    const Findings twins = TRY(findTwins(store, sample, odd));
    const QList<Row>& suspects = allFull ? sample : odd;
    return findBrokenKeys(odd) + twins + findLooseCollation(facts, sample) +
           findCutKeys(facts, fixedWidth ? QList<Row>() : suspects);
}

} // namespace ledgerdesk

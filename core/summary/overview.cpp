#include "core/summary/overview.h"

#include "core/base/names.h"
#include "core/base/secret_shapes.h"
#include "core/store/ranges.h"
#include "core/summary/narrowing.h"

#include <QMutex>
#include <QRegularExpression>

namespace ledgerdesk {

namespace {

/// Adds up what each span gives, under the names that `nameOf` makes of it. Commonest first.
Result<QList<Frequent>> gather(Surveyor& store, const QList<IdSpan>& spans, FrequentQuery query,
                               const std::function<QString(const QString&)>& nameOf)
{
    QMutex mutex;
    QHash<QString, qint64> counts;
    TRY(onTwoConnections(store, spans.size(), [&](Surveyor& worker, qsizetype index) -> Result<> {
        FrequentQuery part = query;
        part.ids = spans[index];
        QList<Frequent> found = TRY(worker.frequent(part));
        for (Frequent& item : found)
            item.text = nameOf(item.text);
        const QMutexLocker lock(&mutex);
        for (const Frequent& item : std::as_const(found))
            counts[item.text] += item.count;
        return {};
    }));
    QList<Frequent> all;
    for (auto item = counts.cbegin(); item != counts.cend(); ++item)
        all << Frequent{item.key(), item.value()};
    std::ranges::sort(all, [](const Frequent& a, const Frequent& b) {
        return a.count != b.count ? a.count > b.count : a.text < b.text;
    });
    return all;
}

QString patternOf(const QString& start)
{
    // Short numbers stay, since HTTP 402 and HTTP 503 are not one error.
    static const QRegularExpression varying(
        R"([\w-]*?(?:\d{4}|[a-zA-Z]\d+[a-zA-Z]+\d|_\w*\d)[\w-]*(?:[:.]\d[\w-]*)*|[\w.+-]+@[\w.-]+\w|\x{2026})");
    static const QRegularExpression several(R"(\x{2026}(?:\W{0,2}\x{2026})+)");
    const bool cut = start.toUcs4().size() >= errorStartLength;
    QString pattern = maskSecrets(start);
    pattern.replace('"' + secretMask() + '"', anyText).replace(secretMask(), anyText).replace(varying, anyText);
    if (cut)
        pattern += anyText;
    return pattern.replace(several, anyText);
}

} // namespace

Result<Ranking> mostDuplicatedKeys(Surveyor& store, const Summary& whole, const Filter& filter, qsizetype limit)
{
    // Only a counter has all of a key's duplicates in one row, and so in one span.
    const QList<IdSpan> spans =
        whole.source == DuplicateSource::Counter ? spansHoldingDuplicates(whole, filter) : QList{IdSpan()};
    return Ranking{TRY(gather(store, spans, {.topic = Topic::Duplicates, .filter = filter, .limit = limit},
                              [](const QString& key) { return key; }))
                       .mid(0, limit)};
}

Result<Ranking> commonestErrors(Surveyor& store, const Summary& whole, const Filter& filter, qsizetype limit)
{
    if (!filter.admits(State::Failed))
        return Ranking();
    Filter failed = filter;
    failed.states = {State::Failed};
    constexpr qint64 everyText = 500'000;
    QList<Frequent> all = TRY(gather(store, whole.spansHolding(failed),
                                     {.topic = Topic::Errors, .filter = filter, .limit = everyText}, patternOf));
    all.removeIf([](const Frequent& error) { return error.text.trimmed().isEmpty(); });
    Ranking ranking{all.mid(0, limit)};
    for (const Frequent& error : all.mid(limit))
        ranking.leftOut += error.count;
    return ranking;
}

} // namespace ledgerdesk

#include "core/base/json_text.h"
#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/model/vocabulary.h"
#include "core/store/read_in_parts.h"

#include <QSet>

#include <map>

namespace ledgerdesk {

namespace {

/// What a run was about, as far as its row tells.
struct Subject {
    QString name;
    QString value; ///< Empty for a payload, which is not repeated in a finding.
    size_t digest = 0;
};

/// The members of a payload that name an order or the like, at any depth.
void findBusinessIds(const QString& json, const std::function<bool(const QString&)>& namesId, QList<Subject>& subjects)
{
    QStringView member;
    bool isValue = false;
    for (qsizetype start = 0, end = 0; start < json.size(); start = end) {
        end = jsonTokenEnd(json, start);
        const QStringView token = QStringView(json).sliced(start, end - start);
        if (token[0].isSpace())
            continue;
        if (isValue && (token[0] == '"' || token[0].isDigit()) && token.size() > 2 && namesId(unquotedJson(member))) {
            const QString value = token[0] == '"' ? unquotedJson(token) : token.toString();
            subjects << Subject{unquotedJson(member), value, qHash(value)};
        }
        isValue = token[0] == ':' && member.startsWith('"');
        if (token[0] != ':')
            member = token;
    }
}

class SubjectReader {
public:
    explicit SubjectReader(const Ledger& ledger) : m_ledger(ledger)
    {
        for (qsizetype index = 0; index < ledger.table.columns.size(); ++index) {
            const QString& name = ledger.table.columns[index].name;
            if (ledger.mapping.allColumns().contains(name))
                continue;
            if (suggests(name, Sense::BusinessId))
                m_ids << index;
            else if (suggests(name, Sense::Payload))
                m_payloads << index;
        }
    }

    bool findsNothing() const { return m_ids.isEmpty() && m_payloads.isEmpty(); }

    QList<Subject> read(const Run& run)
    {
        const auto namesId = [this](const QString& name) {
            if (!m_names.contains(name))
                m_names[name] = suggests(name, Sense::BusinessId);
            return m_names[name];
        };
        QList<Subject> subjects;
        for (const qsizetype index : std::as_const(m_ids))
            subjects << Subject{m_ledger.table.columns[index].name, run.row[index].text, qHash(run.row[index].text)};
        for (const qsizetype index : std::as_const(m_payloads)) {
            const QString& payload = run.row[index].text;
            findBusinessIds(looksLikeJson(payload) ? payload.left(20'000) : QString(), namesId, subjects);
        }
        // A key that has the id in it tells one event about an order from another on purpose.
        const bool deliberate = std::ranges::any_of(subjects, [&](const Subject& subject) {
            return !subject.value.isEmpty() && run.key().contains(subject.value);
        });
        subjects.removeIf([&](const Subject& subject) { return deliberate || subject.value.isEmpty(); });
        for (const qsizetype index : deliberate ? QList<qsizetype>() : m_payloads) {
            // With no digit it names nothing, and two that are cut may differ further on.
            if (!run.row[index].isCut() &&
                std::ranges::any_of(run.row[index].text, [](QChar c) { return c.isDigit(); }))
                subjects.prepend({m_ledger.table.columns[index].name, {}, qHash(run.row[index].text)});
        }
        return subjects;
    }

private:
    const Ledger& m_ledger;
    QList<qsizetype> m_ids;
    QList<qsizetype> m_payloads;
    QHash<QString, bool> m_names;
};

struct Repeat {
    Subject subject;
    QStringList keys;
    Instant first = Instant::max();
    Instant last = Instant::min();
};

Result<QList<Repeat>> findRepeats(const CheckContext& context)
{
    SubjectReader reader(context.ledger());
    QList<RunRef> refs;
    for (const Run& run : reader.findsNothing() ? Runs() : context.recent) {
        if (run.state == State::Done) // A failed run may rightly come again under a new key.
            refs << refOf(run);
    }
    std::map<std::tuple<QString, QString, size_t>, Repeat> repeats;
    TRY(eachCurrentRun(
        context.store, refs, Purpose::Look, [&](const QList<qsizetype>&, const QList<CurrentRun>& currentRuns) {
            for (const CurrentRun& current : currentRuns) {
                const Run run = current.matches.value(0);
                for (const Subject& subject : current.matches.isEmpty() ? QList<Subject>() : reader.read(run)) {
                    Repeat& repeat =
                        repeats[{run.workflow + '\n' + joinKey(run.keyCells.first(run.keyCells.size() - 1)),
                                 subject.name, subject.digest}];
                    repeat.subject = subject;
                    if (!repeat.keys.contains(run.key()))
                        repeat.keys << run.key();
                    repeat.first = std::min(repeat.first, run.firstSeen.value_or(Instant()));
                    repeat.last = std::max(repeat.last, run.firstSeen.value_or(Instant()));
                }
            }
            return Result<>();
        }));
    // Retries are few and come within days. What comes more often than that is a job with a constant input.
    constexpr qsizetype mostRetries = 25;
    QList<Repeat> found;
    QSet<QString> reported;
    for (const bool named : {true, false}) {
        for (const auto& [about, repeat] : repeats) {
            if (repeat.subject.value.isEmpty() != named && repeat.keys.size() > 1 &&
                repeat.keys.size() <= mostRetries && repeat.last - repeat.first < 4 * 24h &&
                !reported.contains(repeat.keys.first())) {
                found << repeat;
                reported << repeat.keys.first();
            }
        }
    }
    return found;
}

} // namespace

Result<Findings> checkKeyMeaning(const CheckContext& context)
{
    const Ledger& ledger = context.ledger();
    QStringList lines;
    QStringList keys;
    const QString holder = ledger.mapping.fields.value(Field::Holder);
    const auto isHoldersId = [&](const Run& run) {
        return run.bareKey() == run.row.value(ledger.table.indexOf(holder)).text;
    };
    if (!holder.isEmpty() && context.recent.size() >= 3 && std::ranges::all_of(context.recent, isHoldersId))
        lines << tr("Every recent key equals its run's %1").arg(holder);
    for (const Repeat& repeat : TRY(findRepeats(context))) {
        const QString what = repeat.subject.value.isEmpty() ? tr("The same %1").arg(repeat.subject.name)
                                                            : repeat.subject.name + ' ' + repeat.subject.value;
        lines << tr("%1 was done under %2 keys: %3").arg(what, formatCount(repeat.keys.size()), repeat.keys.join(", "));
        keys << repeat.keys;
    }
    if (lines.isEmpty())
        return Findings();
    return Findings{
        {.id = "delivery-keys",
         .message = tr("The keys seem to name deliveries, not the things delivered."),
         .evidence = lines,
         .why = tr("A retry that arrives under a new id is not seen as a duplicate, so its work is done again."),
         .fix = tr("Build the key from what must happen once, such as the order's id and the action."),
         .runs = keys.isEmpty() ? std::nullopt : std::optional(Filter{.keys = keys})}};
}

} // namespace ledgerdesk

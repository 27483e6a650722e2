#include "core/incident/judge.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/incident/control.h"
#include "core/incident/neighbours.h"
#include "core/incident/sightings.h"

#include <QFileInfo>

#include <deque>

namespace ledgerdesk {

namespace {

/// What one source says of one run.
struct Testimony {
    Judgement judgement;
    bool isSilence = false; ///< It is unclear only for want of anything, so another source may decide.
};

class SourceJudge {
public:
    SourceJudge(const Grounds& grounds, qsizetype index, const QList<Neighbour>& neighbours)
        : m_grounds(grounds), m_source(grounds.sources[index]), m_index(index), m_neighbours(neighbours),
          m_name(printable(m_source.table.isEmpty() ? QFileInfo(grounds.file).fileName() : m_source.title())),
          m_values(textsOf(neighbours, [&](const Neighbour& run) { return looseForm(run.values[index]); }))
    {
    }

    Result<> read(Reader& store)
    {
        WantedValues wanted;
        QStringList values;
        QHash<QString, const Neighbour*> owners;
        for (const Neighbour& run : m_neighbours) {
            const QString& value = valueOf(run);
            if (value.isEmpty())
                continue;
            const QString& own = run.values[m_index];
            values << own;
            if (run.state != State::Done && !m_source.table.isEmpty()) // The server compares exactly.
                values << value << own.toUpper() << own.trimmed() << '#' + own << own + ' ' << ' ' + own;
            wanted[value] |= run.state == State::Done && !run.wasRepaired;
            if (const Neighbour* other = std::exchange(owners[value], &run); other && other->key != run.key) {
                m_shared << value;
                m_spansWorkflows |= other->workflow != run.workflow;
            }
        }
        values.removeDuplicates();
        // Where many near runs share theirs, any value may also belong to a run that is further off.
        constexpr qsizetype fewest = 5;
        m_identifies = m_shared.size() < fewest || m_shared.size() * 20 <= wanted.size();
        m_sightings = TRY(m_source.table.isEmpty() ? sightingsInFile(m_grounds.file, m_source, wanted)
                                                   : sightingsInTable(store, m_source, values, wanted));

        makeControls();
        return {};
    }

    /// `usual` is how long a healthy run of its workflow takes.
    Testimony of(const Run& run, const Neighbour* read, Duration usual) const
    {
        const auto silence = [](const QString& why) { return Testimony{{Effect::Unclear, why}, true}; };
        if (!m_source.covers(run.workflow))
            return silence(tr("%1 is only about %2.").arg(m_name, printable(m_source.workflow)));
        if (!read)
            return silence(tr("It has changed, or lies too far from the other runs to be judged with them."));
        const QString& value = valueOf(*read);
        const QString from = m_source.from.isEmpty() ? "key" : printable(m_source.from);
        if (value.isEmpty())
            return silence(tr("It has no %1 to look for.").arg(from));
        if (m_shared.contains(value) || !m_identifies) {
            const QString why = m_identifies ? tr("Another run has the same %1.")
                                             : tr("Many runs share their %1, so it does not tell one from another.");
            return {{Effect::Unclear,
                     why.arg(from) + (m_spansWorkflows ? tr(" If the evidence is about one workflow, pick that first.")
                                                       : QString())}};
        }
        const Sighting sighting = m_sightings.rows.value(value);
        if (sighting.effects > 0 && mayBeChance(value, run.workflow))
            return {{Effect::Unclear,
                     tr("%1 has its number, but few of the done runs', so that may be chance.").arg(m_name)}};
        if (sighting.effects > 0)
            return {{Effect::Happened,
                     (sighting.effects > 1 ? tr("%1 shows its effect more than once.") : tr("%1 shows its effect."))
                         .arg(m_name)}};
        if (!sighting.undeclared.isEmpty())
            return {{Effect::Unclear, tr("Its row in %1 %2.").arg(m_name, printable(sighting.undeclared))}};
        const QString lack =
            (sighting.failures > 0 ? tr("%1 shows only a failure") : tr("%1 has no row for it")).arg(m_name);
        if (const QString why = whyAbsenceIsWeak(run, usual); !why.isEmpty())
            return silence(tr("%1, but %2.").arg(lack, why));
        return {{Effect::DidNotHappen, (m_grounds.isComplete ? tr("%1, and is complete on the operator's word.")
                                                             : tr("%1, though it has the done runs around it."))
                                           .arg(lack)}};
    }

    void addOddities(Oddities& oddities) const
    {
        for (const Neighbour& run : m_identifies ? m_neighbours : QList<Neighbour>()) {
            const int effects = effectsOf(run);
            if (effects > 1 && !m_shared.contains(valueOf(run)))
                oddities.withTwoEffects << run.key;
            if (effects == 0 && isControl(run) &&
                m_controls.constFind(run.workflow)->whyNotCovered(*run.claimed, *run.claimed).isEmpty())
                oddities.withoutEffect << run.key;
        }
    }

private:
    void makeControls()
    {
        QHash<QString, QList<Control::Run>> done;
        QHash<QString, QList<Control::Run>> others;
        for (const Neighbour& run : m_neighbours) {
            const bool hasRow = m_sightings.rows.contains(valueOf(run));
            if (hasRow)
                m_matchedWorkflows << run.workflow;
            if (isControl(run))
                done[run.workflow] << Control::Run{*run.claimed, effectsOf(run) > 0};
            else if (run.firstSeen && (run.state != State::Failed || run.wasRepaired) && !valueOf(run).isEmpty())
                others[run.workflow] << Control::Run{*run.firstSeen, hasRow};
        }
        for (const QString& workflow : setOf(done.keys()) + setOf(others.keys()))
            m_controls.insert(workflow, Control(done.value(workflow), others.value(workflow)));
    }

    /// A short number turns up in a wrong column too, but then for few of the done runs.
    bool mayBeChance(const QString& value, const QString& workflow) const
    {
        constexpr qsizetype longest = 6;
        return value.size() <= longest && std::ranges::all_of(value, [](QChar c) { return c.isDigit(); }) &&
               m_controls.value(workflow).findsFew();
    }

    const QString& valueOf(const Neighbour& run) const { return m_values[&run - m_neighbours.data()]; }
    int effectsOf(const Neighbour& run) const { return m_sightings.rows.value(valueOf(run)).effects; }
    bool isControl(const Neighbour& run) const
    {
        return run.state == State::Done && !run.wasRepaired && run.claimed && !valueOf(run).isEmpty() &&
               !m_shared.contains(valueOf(run));
    }

    QString whyAbsenceIsWeak(const Run& run, Duration usual) const
    {
        if (!m_source.table.isEmpty() && m_source.absenceCounts != true)
            return m_source.absenceCounts
                       ? tr("a worker that died just after its work would have left none")
                       : tr("nobody has said whether that table is written before the work (--answer %1=yes or no)")
                             .arg(absenceQuestion + printable(m_source.table));
        if (m_sightings.isCutShort)
            return tr("ends in the middle of a row");
        const Control control = m_controls.value(run.workflow);
        if (m_grounds.isComplete && !control.hasFound())
            return m_matchedWorkflows.contains(run.workflow)
                       ? QString()
                       : tr("has no run of its workflow at all, so it may be the wrong file or column");
        if (!run.firstSeen)
            return tr("the run has no time by which to tell that it should");
        // Its effect would have come a little after its last sign of life.
        const Instant last = *std::max({run.firstSeen, run.claimed, run.signs.lastSign, run.finished});
        return control.whyNotCovered(*run.firstSeen, last + usual, m_grounds.isComplete);
    }

    const Grounds& m_grounds;
    const Related& m_source;
    qsizetype m_index;
    const QList<Neighbour>& m_neighbours;
    QString m_name;
    QStringList m_values; ///< Of each neighbour, in their loose forms.
    QSet<QString> m_shared;
    QSet<QString> m_matchedWorkflows;
    bool m_identifies = true;
    bool m_spansWorkflows = false;
    Sightings m_sightings;
    QHash<QString, Control> m_controls; ///< By workflow.
};

QList<Testimony> testimonyOfHolder(const Run& run)
{
    if (run.signs.holder == Holder::Succeeded && run.state == State::Pending)
        return {{{Effect::Happened, tr("Its execution in n8n succeeded.")}}};
    return {};
}

Judgement weigh(const QList<Testimony>& all)
{
    const auto first = [&](Effect effect) {
        return std::ranges::find_if(
            all, [&](const Testimony& one) { return one.judgement.effect == effect && !one.isSilence; });
    };
    const auto happened = first(Effect::Happened);
    const auto didNot = first(Effect::DidNotHappen);
    if (happened != all.end() && didNot != all.end())
        return {Effect::Unclear, happened->judgement.why + ' ' + tr("Yet %1").arg(didNot->judgement.why)};
    for (const auto decisive : {first(Effect::Unclear), happened, didNot, all.begin()}) {
        if (decisive != all.end())
            return decisive->judgement;
    }
    return {Effect::Unclear, tr("Its execution in n8n does not show that it did, and nothing else is asked.")};
}

} // namespace

Result<Verdicts> judgeRuns(Reader& store, const Runs& runs, const Grounds& grounds)
{
    Verdicts verdicts;
    if (runs.isEmpty())
        return verdicts;
    const QList<Neighbour> neighbours =
        grounds.sources.isEmpty() ? QList<Neighbour>() : TRY(readNeighbours(store, runs, grounds.sources));
    QHash<Row, const Neighbour*> byIdentity;
    for (const Neighbour& neighbour : neighbours) {
        if (neighbour.state != State::Done)
            byIdentity[neighbour.identity] = &neighbour;
    }
    std::deque<SourceJudge> judges;
    for (qsizetype index = 0; index < grounds.sources.size(); ++index) {
        TRY(judges.emplace_back(grounds, index, neighbours).read(store));
        judges.back().addOddities(verdicts.oddities);
    }
    const Instant now = TRY(store.now());
    const Ledger& ledger = store.ledger();
    QSet<QString> sentences; // So that runs share their text.
    for (const Run& run : runs) {
        QList<Testimony> all = testimonyOfHolder(run);
        for (const SourceJudge& judge : judges)
            all << judge.of(run, byIdentity.value(run.identity),
                            ledger.thresholds.of(run.workflow).healthy.value_or(0s));
        Judgement judgement = weigh(all);
        if (judgement.effect == Effect::DidNotHappen && run.state == State::Pending && !ledger.isStuck(run, now))
            judgement = {Effect::Unclear, tr("It is not stuck, so its worker may yet do the work.")};
        verdicts.byIdentity[run.identity] = {judgement.effect, *sentences.insert(judgement.why)};
    }
    return verdicts;
}

} // namespace ledgerdesk

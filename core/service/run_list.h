#pragma once

#include "core/service/session.h"

#include <QDeadlineTimer>

namespace ledgerdesk {

/// A bounded stretch of the runs that match a session's filter. It slides as the reader scrolls, and refreshes itself.
class RunList : public QObject {
    Q_OBJECT
public:
    static constexpr qsizetype pageSize = 200;
    static constexpr qsizetype capacity = 2000;

    explicit RunList(Session& session);

    const Runs& runs() const { return m_runs; }
    bool hasEarlier() const { return !m_starts.isEmpty(); }
    bool hasMore() const { return m_hasMore; }
    /// Whether the runs for the current filter have not all arrived yet.
    bool isLoading() const { return m_loading; }
    bool isBusy() const { return m_jobs.isBusy(); }
    const std::optional<Error>& error() const { return m_error; }

    /// What the runs match. A search whose text is a whole key shows that key alone, which takes no scan.
    Filter filter() const;
    bool showsExactKey() const { return m_exact == Exact::Found; }
    void searchBeyondExactKey();

    const RunOrder& order() const { return m_order; }
    /// In any order but the usual, it holds the first runs and does not slide.
    void setOrder(const RunOrder& order);
    /// Whether runs beyond those that it holds are out of reach, in this order.
    bool isCutShort() const { return m_hasMore && m_order != RunOrder(); }
    /// Columns of the table, or paths into them, to read beside those that every list has.
    void setColumns(const QStringList& columns);

    void fetchMore();
    void fetchEarlier();
    /// The first and last run that the reader is looking at or has selected, which a refresh tries to keep.
    void hold(qsizetype first, qsizetype last);

signals:
    /// `restarted` if these are the first runs of another filter.
    void changed(bool restarted);

private:
    enum class Exact { Untried, Found, No };
    /// A search of whole rows shows what is quick to find while it goes on to the rest.
    enum class Stage { Claims, Keys, Unfinished, All };
    void onFilter();
    void onSummary();
    void restart();
    void reload(qsizetype limit);
    void load(const std::optional<Position>& after, qsizetype limit, const std::function<void(const Runs&)>& take);
    void trim(qsizetype keepFrom);
    Filter filterAt(Stage stage) const;
    /// The first from that one on that has anything to look for.
    Stage stageFrom(Stage stage) const;
    bool startsWithNewest() const;

    Session& m_session;
    JobQueue m_jobs;

    Filter m_filter;
    RunOrder m_order;
    QStringList m_columns;
    Exact m_exact = Exact::Untried;
    Stage m_stage = Stage::All;
    Runs m_newest; ///< The first page of the whole ledger, which is also that of any range that reaches back past it.
    QDeadlineTimer m_newestIsFresh{0};
    Runs m_runs;
    QList<Position> m_starts; ///< Where each page that has slid out at the top ended.
    qsizetype m_heldFirst = 0;
    qsizetype m_heldLast = 0;
    bool m_hasMore = false;
    bool m_loading = true;
    bool m_restarted = true;
    std::optional<Error> m_error;
    QTimer m_timer;
};

} // namespace ledgerdesk

#pragma once

#include "tests/support/database.h"

namespace ledgerdesk {

struct StepTime {
    QString name;
    double window = 0; ///< Seconds, until the view was painted.
    double byHand = 0;
};

struct IncidentTimes {
    QList<StepTime> steps; ///< The first is opening the ledger.
    double connecting = 0; ///< What the engine's client takes to start and connect, which no step is charged.
    double firstRows = 0;
    double longestStall = 0; ///< Of the GUI thread, in those steps and in a select-all and a fast scroll.
    double peakMegabytes = 0;
};

/// Works one incident in the real window, then each of its steps in the engine's own client. Throws unless both give
/// the same figures and rows.
IncidentTimes workIncident(const Database& db, const Address& address, int repeats);

/// Seconds, from a click in an open ledger.
struct TabTimes {
    double figures = 0;
    double rankings = 0;
    double firstFinding = 0;
    double health = 0;
    double report = 0; ///< Of all time, as PDF.
    double longestStall = 0;
};

TabTimes timeTabs(const Database& db);

struct AtRest {
    double lag = 0;  ///< Seconds until the window shows a new run, and that an old claim has finished.
    double busy = 0; ///< The share of one core that the database takes while the window is left open.
};

AtRest watchAtRest(const Database& db);

/// Gives a stuck run a payload, and times a search of the open window for a value in it.
StepTime findByPayload(const Database& db, int repeats);

} // namespace ledgerdesk

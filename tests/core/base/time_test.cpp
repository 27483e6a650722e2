#include "core/model/figures.h"
#include "tests/support/property.h"

#include <QLocale>
#include <QScopeGuard>
#include <QTimeZone>

namespace ledgerdesk {
namespace {

Instant at(const QString& iso)
{
    return must(parseTypedTime(iso, {}, {}));
}

TEST(Zones, AgreeWithQtAndTurnRangesOfInstantsIntoRangesOfWallTimes)
{
    for (const QString name : {"Europe/Berlin", "Asia/Kathmandu", "America/Havana", "Australia/Lord_Howe"}) {
        const Zone zone = must(Zone::named(name));
        const QTimeZone reference(name.toUtf8());
        const auto changes = reference.transitions(QDate(1980, 1, 1).startOfDay(), QDate(2045, 1, 1).startOfDay());
        checkProperty(300, [&] {
            const Instant change =
                instantAt(changes[*rc::gen::inRange<qsizetype>(0, changes.size())].atUtc.toMSecsSinceEpoch());
            const auto near = [] { return 15min * *rc::gen::resize(100, rc::gen::inRange(-8, 9)); };
            const Instant instant = change + near();
            const QDateTime expected = QDateTime::fromMSecsSinceEpoch(millis(instant), reference);
            RC_ASSERT(millis(zone.toWall(instant)) == millis(instant) + qint64{expected.offsetFromUtc()} * 1000);
            RC_ASSERT(millis(at(zone.iso(instant))) == millis(instant));
            RC_ASSERT(millis(zone.toInstant(zone.toWall(instant))) >= millis(instant));
            const WallTime wall = zone.toWall(change) + near();
            RC_ASSERT((zone.toInstant(wall) >= instant) == (wall >= zone.firstWallFrom(instant)));
        });
    }
}

TEST(Zones, ARepeatedHourIsReadAsTheLaterOne)
{
    const Zone berlin = must(Zone::named("europe/berlin"));
    EXPECT_EQ(Zone().iso(berlin.toInstant(parseIsoTime(u"2026-10-25 02:30:00")->wall)), "2026-10-25T01:30:00+00:00");
    const Bucket day = bucketAround(at("2026-10-25T12:00Z"), BucketUnit::Day, berlin);
    EXPECT_EQ(day.end - day.start, 25h);
    EXPECT_THAT(errorOf(Zone::named("Berlin5")), Mentions("not a time zone"));
}

TEST(Times, AreReadOnlyIfTheyExistAndThenAsQtReadsThem)
{
    checkProperty(2000, [] {
        const auto digits = [](int end, int width) {
            return QString::number(*rc::gen::resize(100, rc::gen::inRange(0, end))).rightJustified(width, '0');
        };
        const QString date = digits(3000, 4) + '-' + digits(14, 2) + '-' + digits(33, 2);
        const QString clock =
            digits(24, 2) + ':' + digits(62, 2) + ':' + digits(62, 2) + '.' + digits(1000, *rc::gen::inRange(1, 4));
        const QDateTime expected = QDateTime::fromString(date + 'T' + clock + 'Z', Qt::ISODateWithMs);
        const std::optional<ParsedTime> read = parseIsoTime(QString(date + ' ' + clock));
        RC_ASSERT(read.has_value() == expected.isValid());
        if (read)
            RC_ASSERT(millis(read->wall) == expected.toMSecsSinceEpoch());
    });
    for (const QString text : {"2027-01-02 24:00:00", "2027-01-02 3:04", "2027-01-02 03:04:", "2027-01-02 03:04:05.",
                               "2027-01-02 03:04:05x1", "2027-01-0"})
        EXPECT_FALSE(parseIsoTime(text)) << qPrintable(text);
}

TEST(Times, AreReadAsPeopleAndServersWriteThem)
{
    for (const QString text : {"2027-01-02T03:04:05.678Z", "2027-01-02 03:04:05.678999+00",
                               "2027-01-02 08:49:05.678+05:45", "2027-01-01T21:04:05.678-0600"})
        EXPECT_EQ(Zone().iso(at(text)), "2027-01-02T03:04:05.678+00:00") << qPrintable(text);
    for (const QString text :
         {"", "yesterday", "2027-02-30", "2027-01-02T25:00", "2027-01-02 03:04:05 CET", "02/01/2027", "0h", "5"})
        EXPECT_FALSE(parseTypedTime(text, {}, {})) << qPrintable(text);
    EXPECT_EQ(parseDuration("1h 30m"), 90min);
    EXPECT_EQ(durationText(26h + 5s), "1d2h5s");
    EXPECT_EQ(formatAge(3h + 2min + 9s), "3 h 2 min");
}

TEST(Times, AreShownAsTheLocaleWritesThemAndStampedAlikeEverywhere)
{
    const auto restore = qScopeGuard([before = QLocale()] { QLocale::setDefault(before); });
    const Instant instant = must(parseTypedTime("2027-01-05 14:03:09", {}, {}));
    for (const auto& [locale, shown] : {std::pair{"de_DE", "05.01.2027 14:03:09"},
                                        {"en_GB", "05/01/2027 14:03:09"},
                                        {"en_US", "01/05/2027 2:03:09 PM"},
                                        {"fi_FI", "05.01.2027 14.03.09"},
                                        {"ja_JP", "2027/01/05 14:03:09"},
                                        {"C", "2027-01-05 14:03:09"}}) {
        QLocale::setDefault(QLocale(locale));
        EXPECT_EQ(Zone().format(instant).simplified(), shown); // Newer locale data has a narrow space before PM.
        EXPECT_EQ(Zone().stamp(instant), "2027-01-05 14:03:09");
    }
}

} // namespace
} // namespace ledgerdesk

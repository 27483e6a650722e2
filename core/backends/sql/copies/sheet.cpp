#include "core/backends/sql/copies/sheet.h"

#include "core/backends/sql/copies/sheet_time.h"
#include "core/base/csv_reader.h"
#include "core/base/text.h"

#include <QDateTime>
#include <QFileInfo>

namespace ledgerdesk {

namespace {

constexpr qint64 largestFile = 250'000'000;

std::optional<bool> truthOf(const QString& text)
{
    const bool isTrue = text.compare(u"true", Qt::CaseInsensitive) == 0;
    return isTrue || text.compare(u"false", Qt::CaseInsensitive) == 0 ? std::optional(isTrue) : std::nullopt;
}

/// What the cells of one column have been like.
struct ColumnSurvey {
    /// Its times, if they are read in one order.
    struct Reading {
        qint64 impossible = 0;
        WallTime latest;
    };

    qint64 filled = 0;
    qint64 integers = 0;
    qint64 truths = 0;
    qint64 times = 0;
    bool hasClocks = false;
    std::array<Reading, 2> readings;
    QString ambiguous; ///< One that reads as two different times.

    void add(const QString& text)
    {
        ++filled;
        // "007" and a number too long to hold stay text.
        if (QString::number(text.toLongLong()) == text) {
            ++integers;
            return;
        }
        truths += truthOf(text) ? 1 : 0;
        const std::optional<SheetTime> time = SheetTime::in(text);
        if (!time)
            return;
        ++times;
        hasClocks |= time->hasClock();
        const std::array walls{time->read(DateOrder::DayFirst), time->read(DateOrder::MonthFirst)};
        for (const auto& [reading, wall] : std::views::zip(readings, walls)) {
            reading.impossible += wall ? 0 : 1;
            reading.latest = std::max(reading.latest, wall.value_or(WallTime()));
        }
        if (walls[0] && walls[1] && walls[0] != walls[1])
            ambiguous = text;
    }

    /// A column of bare dates may be a key, and stays as it is.
    bool holdsTimes() const { return times > 0 && hasClocks; }

    ColumnType type() const
    {
        if (filled > 0 && integers == filled)
            return ColumnType::Integer;
        return filled > 0 && truths == filled ? ColumnType::Boolean : ColumnType::Text;
    }

    Cell cellOf(const QString& text, DateOrder order) const
    {
        if (text.isEmpty())
            return {};
        if (type() == ColumnType::Boolean)
            return Cell::ofInteger(truthOf(text) == true ? 1 : 0);
        const std::optional<SheetTime> time = holdsTimes() ? SheetTime::in(text) : std::nullopt;
        const std::optional<WallTime> wall = time ? time->read(order) : std::nullopt;
        if (!wall)
            return Cell::ofText(text);
        return Cell::ofText(
            fieldsOf(*wall).toString(millis(*wall) % 1000 == 0 ? "yyyy-MM-dd HH:mm:ss" : "yyyy-MM-dd HH:mm:ss.zzz"));
    }
};

/// Returns the headings. Each row is as wide as they are, and has something in it.
Result<QStringList> eachRow(const QString& path, const std::stop_token& stop,
                            const std::function<Result<>(const QStringList&)>& take)
{
    CsvReader reader;
    TRY(reader.open(path));
    const qsizetype width = reader.headings().size();
    for (qint64 number = 1; TRY(reader.next()); ++number) {
        const auto refuse = [&](const QString& why) {
            return fail(tr("%1, row %2 below the headings: %3").arg(path, QString::number(number), why));
        };
        QStringList fields;
        for (qsizetype column = 0; column < std::max(width, reader.width()); ++column)
            fields << reader.field(column);
        if (fields.sliced(width).count(QString()) < fields.size() - width)
            return refuse(tr("It has more cells than there are headings, so they cannot be told apart."));
        if (std::ranges::any_of(fields,
                                [](const QString& field) { return field.contains(QChar::ReplacementCharacter); }))
            return refuse(tr("This is not UTF-8 text. Save the file as CSV UTF-8."));
        if (reader.width() < width && !reader.hasLineEnd())
            return refuse(tr("The file ends in the middle of it, so it may have been cut short."));
        fields.resize(width);
        if (fields.count(QString()) < width && fields != reader.headings())
            TRY(take(fields));
        if (stop.stop_requested())
            return cancelled();
    }
    return reader.headings();
}

/// The one in which every date exists, or else the only one in which the sheet does not run into the future.
Result<DateOrder> dateOrderOf(QList<ColumnSurvey> columns, const Address& address, Instant written)
{
    columns.removeIf([](const ColumnSurvey& column) { return !column.holdsTimes(); });
    struct Fit {
        qint64 impossible = 0;
        bool isAllAhead = true;
    };
    std::array<Fit, 2> fits;
    QString example;
    for (const ColumnSurvey& column : std::as_const(columns)) {
        example = column.ambiguous.isEmpty() ? example : column.ambiguous;
        for (const auto& [fit, reading] : std::views::zip(fits, column.readings)) {
            fit.impossible += reading.impossible;
            fit.isAllAhead &= millis(reading.latest) > millis(written + 48h);
        }
    }
    if (address.dateOrder)
        return *address.dateOrder;
    const auto& [dayFirst, monthFirst] = fits;
    if ((dayFirst.impossible == 0) != (monthFirst.impossible == 0))
        return dayFirst.impossible == 0 ? DateOrder::DayFirst : DateOrder::MonthFirst;
    if (dayFirst.impossible == 0 && dayFirst.isAllAhead != monthFirst.isAllAhead)
        return monthFirst.isAllAhead ? DateOrder::DayFirst : DateOrder::MonthFirst;
    if (example.isEmpty())
        return dayFirst.impossible <= monthFirst.impossible ? DateOrder::DayFirst : DateOrder::MonthFirst;
    return fail(Error::Kind::ChooseDateOrder, tr("%1 has dates such as %2. Does the day come first, or the month?")
                                                  .arg(QFileInfo(address.database).fileName(), example));
}

QList<Column> columnsOf(const QStringList& headings, const QList<ColumnSurvey>& surveys)
{
    QList<Column> columns;
    QStringList taken;
    for (const auto& [heading, survey] : std::views::zip(headings, surveys)) {
        const QString wanted = heading.isEmpty() ? tr("Column %1").arg(columns.size() + 1) : heading.simplified();
        QString name = wanted;
        for (int number = 2; taken.contains(name, Qt::CaseInsensitive); ++number)
            name = wanted + ' ' + QString::number(number);
        taken << name;
        columns << Column{name, survey.type()};
    }
    return columns;
}

} // namespace

Result<> copySheet(const Address& address, Copy& copy, const std::stop_token& stop)
{
    const QString& path = address.database;
    const auto stateOfFile = [path] {
        const QFileInfo file(path);
        return std::pair{file.size(), file.lastModified().toMSecsSinceEpoch()};
    };
    const auto state = stateOfFile();
    if (state.first > largestFile)
        return fail(
            tr("%1 is larger than %2, which is the limit for a CSV ledger.").arg(path, formatBytes(largestFile)));
    copy.isOutdated = [stateOfFile, state] { return stateOfFile() != state; };
    copy.stoppedClock = std::min(instantAt(state.second), localNow());

    QList<ColumnSurvey> surveys;
    const QStringList headings = TRY(eachRow(path, stop, [&](const QStringList& fields) {
        surveys.resize(fields.size());
        for (const auto& [survey, field] : std::views::zip(surveys, fields)) {
            if (!field.isEmpty())
                survey.add(field);
        }
        return Result<>();
    }));
    surveys.resize(headings.size());
    const DateOrder order = TRY(dateOrderOf(surveys, address, *copy.stoppedClock));

    // A dot would be read as the end of a schema's name.
    TRY(copy.addTable(QFileInfo(path).completeBaseName().replace('.', '_'), columnsOf(headings, surveys)));
    TRY(eachRow(path, stop, [&](const QStringList& fields) {
        Row row;
        for (const auto& [survey, field] : std::views::zip(surveys, fields))
            row << survey.cellOf(field, order);
        return copy.addRow(row);
    }));
    if (copy.isOutdated())
        return fail(Error::Kind::Busy, tr("%1 was written while it was being read. Try again.").arg(path));
    return {};
}

} // namespace ledgerdesk

#include "core/incident/sightings.h"

#include "core/base/csv_reader.h"
#include "core/base/text.h"

#include <QCryptographicHash>

namespace ledgerdesk {

namespace {

using Link = RowSorter::Link;

/// Finds values in a text whatever stands between their letters and digits, or against their ends.
class Resemblances {
public:
    explicit Resemblances(const WantedValues& wanted)
    {
        for (const auto& [value, isOfADoneRun] : wanted.asKeyValueRange()) {
            if (const QString bare = bareForm(value); !isOfADoneRun && !bare.isEmpty()) {
                const size_t hash = qHash(QStringView(bare));
                m_values.insert(hash, value);
                m_mayHave[hash % m_mayHave.size()] = true;
                if (!m_lengths.contains(bare.size()))
                    m_lengths << bare.size();
            }
        }
    }

    QStringList in(const QString& text) const
    {
        QStringList found;
        const QString bare = bareForm(text);
        const auto splitsANumber = [&](qsizetype at) {
            return at > 0 && at < bare.size() && bare[at - 1].isDigit() && bare[at].isDigit();
        };
        for (qsizetype start = 0; start < bare.size(); ++start) {
            if (splitsANumber(start))
                continue;
            for (const qsizetype length : m_lengths) {
                if (start + length > bare.size() || splitsANumber(start + length))
                    continue;
                if (const size_t hash = qHash(QStringView(bare).sliced(start, length));
                    m_mayHave[hash % m_mayHave.size()])
                    found << m_values.values(hash);
            }
        }
        return found;
    }

private:
    /// Two numbers stay apart.
    static QString bareForm(const QString& text)
    {
        QString bare(text.size(), Qt::Uninitialized); // A space only ever takes the place of something.
        QChar* end = bare.data();
        QChar last;
        bool isApart = false;
        for (const QChar c : text) {
            if (isApart && c.isDigit() && last.isDigit())
                *end++ = ' ';
            isApart = !c.isLetterOrNumber();
            if (!isApart)
                *end++ = last = c.isDigit() ? c : c.toCaseFolded();
        }
        bare.truncate(end - bare.constData());
        return bare;
    }

    QMultiHash<size_t, QString> m_values;
    /// By hash. Nearly every look finds nothing, and this is small enough to stay in the processor's cache.
    std::vector<bool> m_mayHave = std::vector<bool>(size_t{1} << 22);
    QList<qsizetype> m_lengths;
};

/// Whether the file ends in the start of a row like the one before it, and not in a whole one or a line of totals.
bool isCutShort(const CsvReader& file, const QString& firstCell, const QString& firstCellBefore, const QString& value,
                const WantedValues& wanted)
{
    if (file.hasLineEnd())
        return false;
    if (file.width() < file.headings().size())
        return firstCellBefore.startsWith(firstCell.left(2)) ||
               (firstCell.left(1).toUInt() > 0 && firstCellBefore.left(1).toUInt() > 0);
    return !value.isEmpty() && !wanted.contains(value) &&
           std::ranges::any_of(wanted.keys(), [&](const QString& whole) { return whole.startsWith(value); });
}

} // namespace

QString looseForm(const QString& value)
{
    QStringView text = QStringView(value).trimmed();
    if (text.startsWith('\'') || text.startsWith('#'))
        text = text.sliced(1);
    const auto isNumber = [](QStringView digits) {
        return !digits.isEmpty() && std::ranges::all_of(digits, [](QChar c) { return c.isDigit(); });
    };
    for (const QStringView zeros : {u".0", u".00", u",00"}) {
        if (text.endsWith(zeros) && isNumber(text.chopped(zeros.size())))
            text.chop(zeros.size());
    }
    while (text.size() > 1 && text.startsWith('0') && isNumber(text))
        text = text.sliced(1);
    if (std::ranges::all_of(text, [](QChar c) { return c.unicode() < 0x80; }))
        return text.toString().toCaseFolded();
    return text.toString()
        .removeIf([](QChar c) { return c.category() == QChar::Other_Format; })
        .normalized(QString::NormalizationForm_C)
        .toCaseFolded();
}

QStringList referencesIn(const QString& text)
{
    const auto parts = [](QChar c) {
        return c.isSpace() || (!c.isLetterOrNumber() && QStringView(u",;:|()[]+\"").contains(c));
    };
    QStringList references;
    if (std::ranges::none_of(text, parts))
        return references;
    for (auto start = text.begin(); start < text.end();) {
        const auto end = std::find_if(start, text.end(), parts);
        if (const QStringView part(start, end); !part.isEmpty())
            references << looseForm(part.chopped(part.endsWith('.') ? 1 : 0).toString());
        start = end == text.end() ? end : end + 1;
    }
    references.removeDuplicates();
    return references;
}

Result<Sightings> sightingsInFile(const QString& path, const Related& source, const WantedValues& wanted)
{
    static const QRegularExpression rounded(R"(\A[0-9][.,][0-9]+E\+[0-9]{2}\z)");
    CsvReader file;
    TRY(file.open(path, source.column));
    const qsizetype own = TRY(file.columnOf(source.column));
    RowSorter sorter(source, file.headings(), wanted);
    for (const QString& column : source.when.keys() + source.failedWhen.keys())
        TRY(file.columnOf(column));
    const Resemblances resemblances(wanted);
    const bool needsUnicode =
        std::ranges::any_of(wanted.keys() | std::views::join, [](QChar c) { return c.unicode() > 0x7F; });
    const std::function<QString(qsizetype)> cellAt = [&](qsizetype place) { return file.field(place); };
    Sightings found;
    for (QString firstCell; TRY(file.next());) {
        const QString cell = file.field(own);
        const QString value = looseForm(cell);
        const QString firstCellBefore = std::exchange(firstCell, file.field(0));
        found.isCutShort = isCutShort(file, firstCell, firstCellBefore, value, wanted);
        if (wanted.contains(value)) {
            sorter.add(value, Link::Whole, cellAt);
            continue;
        }
        if (cell.contains(u"E+") && cell.contains(rounded))
            return fail(tr("A spreadsheet has rounded the numbers in the column \"%1\" of %2, as in %3. Use the file "
                           "as it was downloaded.")
                            .arg(source.column, path, cell));
        if (needsUnicode && cell.contains(QChar::ReplacementCharacter))
            return fail(tr("%1 is not UTF-8 text, so \"%2\" cannot be read. Save it as CSV UTF-8.")
                            .arg(path, printable(elided(cell, 40))));
        QStringList alike = resemblances.in(cell);
        for (const QString& reference : referencesIn(cell)) {
            if (wanted.contains(reference))
                sorter.add(reference, Link::InText, cellAt);
            alike.removeAll(reference);
        }
        // A separator that was not quoted, or one too few, moves the value to another column.
        for (qsizetype place = 0; file.width() != file.headings().size() && place < file.width(); ++place)
            alike << (place == own ? QStringList() : resemblances.in(file.field(place)));
        for (const QString& like : std::as_const(alike))
            sorter.add(like, Link::Resembles, cellAt);
    }
    found.rows = sorter.sightings();
    return found;
}

Result<Sightings> sightingsInTable(Reader& store, const Related& source, const QStringList& values,
                                   const WantedValues& wanted)
{
    if (!store.relatedTables())
        return fail(tr("Evidence in a table needs a ledger in a SQL database."));
    constexpr qsizetype atOnce = 20'000;
    std::optional<RowSorter> sorter;
    for (qsizetype first = 0; first < values.size(); first += atOnce) {
        for (const RowSnapshot& row : TRY(store.relatedTables()->lookUp(source, values.mid(first, atOnce)))) {
            if (!sorter)
                sorter.emplace(source, row.keys(), wanted);
            const QList<Cell> cells = row.values();
            sorter->add(looseForm(row[source.column].text), Link::Whole,
                        [&](qsizetype place) { return cells[place].text.trimmed(); });
        }
    }
    return sorter ? Sightings{sorter->sightings()} : Sightings();
}

Result<QString> digestOfFile(const QString& path)
{
    QFile file(path);
    QCryptographicHash digest(QCryptographicHash::Sha256);
    if (!file.open(QIODevice::ReadOnly) || !digest.addData(&file))
        return fail(tr("Cannot read %1: %2.").arg(path, file.errorString()));
    return QString::fromLatin1(digest.result().toHex());
}

} // namespace ledgerdesk

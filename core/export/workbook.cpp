#include "core/export/workbook.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <filesystem>
#include <ranges>
#include <xlsxwriter.h>

namespace ledgerdesk {

namespace {

constexpr qsizetype longestCell = 32'767;

/// With Excel's own escapes for what XML cannot hold, for text that looks like such an escape, and for a start that the
/// library would take for markup.
QString escaped(const QString& text)
{
    const auto isAwkward = [](QChar c) { return (c < ' ' && c != '\n' && c != '\t') || c.unicode() >= 0xfffe; };
    if (!text.contains(u"_x") && !text.startsWith(u"<r>") && std::ranges::none_of(text, isAwkward))
        return text;
    static const QRegularExpression escapeLike("_(?=x[0-9A-Fa-f]{4}_)");
    QString safe;
    const QString guarded = QString(text).replace(escapeLike, "_x005F_");
    for (const QChar c : guarded) {
        if (isAwkward(c) || (safe.isEmpty() && c == '<'))
            safe += "_x" + QString::number(c.unicode(), 16).toUpper().rightJustified(4, '0') + '_';
        else
            safe += c;
    }
    return safe;
}

/// Nothing if a spreadsheet would lose digits of it.
std::optional<double> exactNumber(const QString& text)
{
    constexpr int mostDigits = 15;
    bool read = false;
    const double number = text.toDouble(&read);
    return read && std::isfinite(number) &&
                   std::ranges::count_if(text, [](QChar c) { return c.isDigit(); }) <= mostDigits
               ? std::optional(number)
               : std::nullopt;
}

class Workbook : public TableFile {
public:
    // The library's scratch files go beside the result, since /tmp may be small, and is shared.
    Workbook(std::unique_ptr<WholeFile> file, TableLayout layout, qint64 rowsInSheet)
        : m_file(std::move(file)), m_layout(std::move(layout)), m_rowsInSheet(rowsInSheet),
          m_scratch(QFileInfo(m_file->path()).absoluteDir().filePath(".ledgerdesk-XXXXXX"))
    {
    }

    ~Workbook() override
    {
        if (!m_book)
            return;
        for (lxw_worksheet* sheet : std::as_const(m_sheets)) { // Only closing the workbook would close these.
            if (FILE* rows = std::exchange(sheet->optimize_tmpfile, nullptr))
                std::fclose(rows);
        }
        lxw_workbook_free(m_book);
    }

    Result<> start()
    {
        QByteArray folder = QFile::encodeName(m_scratch.path());
        lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = folder.data()};
        m_book = m_scratch.isValid() ? workbook_new_opt(QFile::encodeName(zipPath()).constData(), &options) : nullptr;
        if (!m_book)
            return fail(m_file->cannotWrite(m_scratch.errorString()));
        m_heading = workbook_add_format(m_book);
        format_set_bold(m_heading);
        format_set_bottom(m_heading, LXW_BORDER_THIN);
        m_time = workbook_add_format(m_book);
        format_set_num_format(m_time, "yyyy-mm-dd hh:mm:ss");
        m_text = workbook_add_format(m_book);
        format_set_num_format(m_text, "@"); // So that editing a key does not turn it into a number or a formula.
        return {};
    }

    bool hasTimes() const override { return true; }

    void encode(const QList<Value>& row, EncodedRows& rows) const override
    {
        rows.values << row;
        for (const Value& value : row)
            rows.size += static_cast<qsizetype>(sizeof(Value)) * 2 + value.text.size() * 2;
    }

    Result<> append(const EncodedRows& rows) override
    {
        for (const QList<Value>& row : rows.values) {
            if (m_sheets.isEmpty() || m_row + 1 == m_rowsInSheet)
                TRY(addSheet(rows.values));
            ++m_row;
            for (const auto& [column, value] : std::views::enumerate(row))
                TRY(check(write(static_cast<lxw_col_t>(column), value)));
        }
        return {};
    }

    Result<qint64> commit(const std::stop_token& stop) override
    {
        if (m_sheets.isEmpty())
            TRY(addSheet({}));
        endSheet();
        TRY(checkScratch());
        if (std::ranges::any_of(m_sheets, [](lxw_worksheet* sheet) {
                return std::ftell(sheet->optimize_tmpfile) > std::numeric_limits<qint32>::max();
            }))
            m_book->options.use_zip64 = LXW_TRUE;
        TRY(check(workbook_close(std::exchange(m_book, nullptr))));
        QFile zip(zipPath());
        if (!zip.open(QIODevice::ReadOnly))
            return fail(m_file->cannotWrite(zip.errorString()));
        while (!zip.atEnd())
            TRY(m_file->write(zip.read(1'000'000)));
        TRY(m_file->commit(stop));
        return m_cut;
    }

private:
    QString zipPath() const { return m_scratch.filePath("book.xlsx"); }

    Result<> check(lxw_error error) const
    {
        if (error == LXW_NO_ERROR)
            return {};
        const bool isFull = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
        return fail(m_file->cannotWrite(isFull ? systemError() : QString::fromUtf8(lxw_strerror(error)).chopped(1)));
    }

    /// The library does not notice when its scratch files are cut short, and copies each once more as it closes.
    Result<> checkScratch() const
    {
        // Not QStorageInfo, which knows no free space in a chroot. If it cannot be told, this gives the most.
        std::error_code unknown;
        const std::uintmax_t room = std::filesystem::space(QDir(m_scratch.path()).filesystemPath(), unknown).available;
        for (lxw_worksheet* sheet : m_sheets) {
            FILE* rows = sheet->optimize_tmpfile;
            if (std::fflush(rows) != 0 || std::ferror(rows) != 0 || std::cmp_less(room, std::ftell(rows) * 3 / 2))
                return fail(m_file->cannotWrite(tr("there is not enough room on its disk")));
        }
        return {};
    }

    void endSheet()
    {
        if (!m_sheets.isEmpty())
            worksheet_autofilter(m_sheets.last(), 0, 0, m_row, static_cast<lxw_col_t>(m_layout.headings.size() - 1));
    }

    /// Its columns are as wide as the first `examples` need.
    Result<> addSheet(const QList<QList<Value>>& examples)
    {
        endSheet();
        const QString name =
            m_sheets.isEmpty() ? m_layout.title : QString("%1 %2").arg(m_layout.title).arg(m_sheets.size() + 1);
        lxw_worksheet* sheet = workbook_add_worksheet(m_book, name.toUtf8().constData());
        if (!sheet)
            return check(LXW_ERROR_CREATING_TMPFILE);
        m_sheets << sheet;
        m_row = 0;
        worksheet_freeze_panes(sheet, 1, 0);
        for (lxw_col_t column = 0; column < static_cast<lxw_col_t>(m_layout.headings.size()); ++column) {
            QString heading = m_layout.headings[column];
            qsizetype width = 0;
            bool holdsTimes = false;
            for (const QList<Value>& row : examples.mid(0, 200)) {
                holdsTimes |= row[column].kind == Value::Kind::Time;
                width = std::max(width, row[column].kind == Value::Kind::Time ? 18 : row[column].text.size());
            }
            if (holdsTimes) // A spreadsheet's dates have no zone.
                heading += " (" + m_layout.zone.name() + ')';
            worksheet_set_column(sheet, column, column,
                                 static_cast<double>(std::min<qsizetype>(std::max(width, heading.size() + 2), 60) + 2),
                                 nullptr);
            TRY(check(worksheet_write_string(sheet, 0, column, escaped(heading).toUtf8().constData(), m_heading)));
        }
        return {};
    }

    lxw_error write(lxw_col_t column, const Value& value)
    {
        lxw_worksheet* sheet = m_sheets.last();
        if (value.kind == Value::Kind::Time) {
            constexpr double daysTo1970 = 25'569;
            return worksheet_write_number(
                sheet, m_row, column,
                daysTo1970 + static_cast<double>(millis(m_layout.zone.toWall(value.time))) / 86'400'000, m_time);
        }
        if (value.kind == Value::Kind::Flag)
            return worksheet_write_boolean(sheet, m_row, column, value.text == u"true" ? 1 : 0, nullptr);
        if (const std::optional<double> number =
                value.kind == Value::Kind::Number ? exactNumber(value.text) : std::nullopt)
            return worksheet_write_number(sheet, m_row, column, *number, nullptr);
        if (value.text.isEmpty())
            return LXW_NO_ERROR;
        QString text = escaped(value.text);
        if (text.size() > longestCell) {
            const QString mark = tr(" [cut: %1 characters in all]").arg(formatCount(value.text.size()));
            text = elided(text, longestCell - mark.size()) + mark;
            ++m_cut;
        }
        // Excel shows a long cell in the text format as hashes.
        return worksheet_write_string(sheet, m_row, column, text.toUtf8().constData(),
                                      text.size() <= 255 ? m_text : nullptr);
    }

    std::unique_ptr<WholeFile> m_file;
    TableLayout m_layout;
    qint64 m_rowsInSheet;
    QTemporaryDir m_scratch;
    lxw_workbook* m_book = nullptr;
    QList<lxw_worksheet*> m_sheets;
    lxw_format* m_heading = nullptr;
    lxw_format* m_time = nullptr;
    lxw_format* m_text = nullptr;
    lxw_row_t m_row = 0;
    qint64 m_cut = 0;
};

} // namespace

Result<std::unique_ptr<TableFile>> createWorkbook(std::unique_ptr<WholeFile> file, const TableLayout& layout,
                                                  qint64 rowsInSheet)
{
    auto workbook = std::make_unique<Workbook>(std::move(file), layout, rowsInSheet);
    TRY(workbook->start());
    return workbook;
}

} // namespace ledgerdesk

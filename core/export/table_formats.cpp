#include "core/export/table_formats.h"

#include "core/base/csv.h"
#include "core/base/json_text.h"
#include "core/export/workbook.h"
#include "core/model/export_request.h"

#include <QRegularExpression>

namespace ledgerdesk {

namespace {

/// A format with a line of text for each row.
class LineFile : public TableFile {
public:
    explicit LineFile(std::unique_ptr<WholeFile> file) : m_file(std::move(file)) {}

    Result<> append(const EncodedRows& rows) override { return m_file->write(rows.bytes); }

    Result<qint64> commit(const std::stop_token& stop) override
    {
        TRY(m_file->commit(stop));
        return 0;
    }

private:
    std::unique_ptr<WholeFile> m_file;
};

class CsvFile : public LineFile {
public:
    using LineFile::LineFile;

    void encode(const QList<Value>& row, EncodedRows& rows) const override
    {
        for (const Value& value : row) {
            if (!value.text.isEmpty())
                appendField(rows.bytes, value.text);
            rows.bytes += ',';
        }
        rows.bytes.back() = '\r';
        rows.bytes += '\n';
        rows.size = rows.bytes.size();
    }
};

class JsonLinesFile : public LineFile {
public:
    JsonLinesFile(std::unique_ptr<WholeFile> file, const QStringList& headings)
        : LineFile(std::move(file)), m_members(textsOf(headings, quotedJson))
    {
    }

    void encode(const QList<Value>& row, EncodedRows& rows) const override
    {
        QString line;
        for (qsizetype index = 0; index < row.size(); ++index)
            line += (index == 0 ? '{' : ',') + m_members[index] + ':' + jsonOf(row[index]);
        rows.bytes += line.toUtf8() + "}\n";
        rows.size = rows.bytes.size();
    }

private:
    static QString jsonOf(const Value& value)
    {
        static const QRegularExpression number(R"(\A-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?\z)");
        switch (value.kind) {
        case Value::Kind::Null: return "null";
        case Value::Kind::Flag: return value.text;
        case Value::Kind::Number: return number.match(value.text).hasMatch() ? value.text : quotedJson(value.text);
        case Value::Kind::Json: return isJson(value.text) ? compactJson(value.text) : quotedJson(value.text);
        default: return quotedJson(value.text);
        }
    }

    QStringList m_members;
};

} // namespace

Result<std::unique_ptr<TableFile>> createTableFile(const QString& path, const TableLayout& layout)
{
    const ExportFormat format = TRY(formatOfFile<ExportFormat>(path));
    std::unique_ptr<WholeFile> file = TRY(WholeFile::create(path));
    if (format == ExportFormat::Xlsx)
        return createWorkbook(std::move(file), layout);
    if (format == ExportFormat::JsonLines)
        return std::make_unique<JsonLinesFile>(std::move(file), layout.headings);

    auto csv = std::make_unique<CsvFile>(std::move(file));
    QList<Value> headings;
    for (const QString& heading : layout.headings)
        headings << Value{Value::Kind::Text, heading};
    EncodedRows first{"\xEF\xBB\xBF"}; // Without this mark Excel reads the file in a legacy code page.
    csv->encode(headings, first);
    TRY(csv->append(first));
    return csv;
}

} // namespace ledgerdesk

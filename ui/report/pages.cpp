#include "ui/report/pages.h"

#include "core/base/whole_file.h"

namespace ledgerdesk {

Result<> writeReport(const QString& path, const std::function<Result<Document>()>& compose, const std::stop_token& stop)
{
    const ReportFormat format = TRY(formatOfFile<ReportFormat>(path));
    const std::unique_ptr<WholeFile> file = TRY(WholeFile::create(path));
    const Document document = TRY(compose());
    TRY(file->write(format == ReportFormat::Pdf ? pdfOf(document) : htmlOf(document)));
    return file->commit(stop);
}

} // namespace ledgerdesk

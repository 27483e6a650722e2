#include "ui/kit/json_view.h"

#include "core/base/json_text.h"
#include "core/base/text.h"
#include "core/model/entry_values.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

#include <QSyntaxHighlighter>

namespace ledgerdesk {

namespace {

class JsonHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override
    {
        if (line.startsWith("# "))
            return setFormat(0, static_cast<int>(line.size()), theme().muted);
        for (qsizetype start = 0, end = 0; line.startsWith(' ') && start < line.size(); start = end) {
            end = jsonTokenEnd(line, start);
            const bool isName = line[start] == '"' && QStringView(line).sliced(end).startsWith(':');
            if (isName || line[start].isLetterOrNumber() || line[start] == '-')
                setFormat(static_cast<int>(start), static_cast<int>(end - start),
                          isName ? theme().accent : theme().duplicate);
        }
    }
};

} // namespace

QPlainTextEdit* newJsonView(const char* name)
{
    QPlainTextEdit* view = newCodeView(tr("Value"), name);
    new JsonHighlighter(view->document());
    return view;
}

QString readable(const QString& text)
{
    const std::optional<QList<TraceStep>> steps = traceIn(text);
    const QString shown = (steps ? describeTrace(*steps) + "\n\n" : QString()) + indentedJson(text);
    return shown.size() <= longestShown
               ? shown
               : shown.left(longestShown) + tr("\n# Cut here, after %1 characters.").arg(formatCount(longestShown));
}

} // namespace ledgerdesk

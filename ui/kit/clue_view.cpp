#include "ui/kit/clue_view.h"

#include "core/base/text.h"
#include "ui/kit/theme.h"

namespace ledgerdesk {

ClueView::ClueView(const char* name)
{
    setObjectName(name);
    setAccessibleName(tr("Evidence"));
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextBrowserInteraction);
    setOpenExternalLinks(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    hide();
}

void ClueView::setClues(const Clues& clues)
{
    const QString html =
        textsOf(clues, [](const Clue& clue) {
            QString title = printable(elided(clue.title, 80)).toHtmlEscaped();
            if (!clue.link.isEmpty())
                title = QString(R"(<a href="%1" style="color:%2">%3</a>)")
                            .arg(clue.link.toHtmlEscaped(), theme().accent.name(), title);
            QStringList lines = elided(clue.text, 700).toHtmlEscaped().split('\n');
            if (clue.suggestsEffect)
                lines.first() =
                    QString(R"(<span style="color:%1">⚠ %2</span>)").arg(theme().stuck.name(), lines.first());
            return QString(R"(<p style="margin:4px 0"><b>%1</b>%2%3</p>)")
                .arg(title, clue.text.isEmpty() ? "" : ": ", lines.join("<br>"));
        }).join(QString());
    if (html != text())
        setText(html);
    setVisible(!clues.isEmpty());
}

} // namespace ledgerdesk

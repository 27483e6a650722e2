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
            const QString text = elided(clue.text, 700).toHtmlEscaped().replace('\n', "<br>");
            return QString(R"(<p style="margin:3px 0"><b>%1</b>%2<span%3>%4</span></p>)")
                .arg(title, text.isEmpty() ? "" : ": ",
                     clue.suggestsEffect ? QString(R"( style="color:%1")").arg(theme().stuck.name()) : QString(), text);
        }).join(QString());
    if (html != text())
        setText(html);
    setVisible(!clues.isEmpty());
}

} // namespace ledgerdesk

#include "ui/kit/evidence_view.h"

#include "core/base/text.h"
#include "ui/kit/theme.h"

namespace ledgerdesk {

EvidenceView::EvidenceView(const char* name)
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

void EvidenceView::setEvidence(const QList<Evidence>& evidence)
{
    const QString html =
        textsOf(evidence, [](const Evidence& piece) {
            QString title = printable(elided(piece.title, 80)).toHtmlEscaped();
            if (!piece.link.isEmpty())
                title = QString(R"(<a href="%1" style="color:%2">%3</a>)")
                            .arg(piece.link.toHtmlEscaped(), theme().accent.name(), title);
            QStringList lines = elided(piece.text, 700).toHtmlEscaped().split('\n');
            if (piece.suggestsEffect)
                lines.first() =
                    QString(R"(<span style="color:%1">⚠ %2</span>)").arg(theme().stuck.name(), lines.first());
            return QString(R"(<p style="margin:4px 0"><b>%1</b>%2%3</p>)")
                .arg(title, piece.text.isEmpty() ? "" : ": ", lines.join("<br>"));
        }).join(QString());
    if (html != text())
        setText(html);
    setVisible(!evidence.isEmpty());
}

} // namespace ledgerdesk

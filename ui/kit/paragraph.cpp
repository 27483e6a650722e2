#include "ui/kit/paragraph.h"

#include <QPainter>
#include <QRegularExpression>

namespace ledgerdesk {

Paragraph::Paragraph()
{
    setWordWrap(true);
    setMinimumWidth(40); // Or one long key would set the window's width.
    setTextInteractionFlags(Qt::TextSelectableByMouse);
}

QRect Paragraph::boundsAt(int width, Qt::TextFlag wrapping) const
{
    return fontMetrics().boundingRect(0, 0, width, QWIDGETSIZE_MAX, wrapping, text());
}

int Paragraph::heightForWidth(int width) const
{
    if (const std::tuple now{text(), font(), contentsMargins()}; std::exchange(m_measured, now) != now)
        m_heights.clear();
    if (!m_heights.contains(width)) {
        const int usual = QLabel::heightForWidth(width);
        m_heights[width] = overflows(width) ? std::max(usual, boundsAt(width, Qt::TextWrapAnywhere).height()) : usual;
    }
    return m_heights[width];
}

void Paragraph::paintEvent(QPaintEvent* event)
{
    if (!overflows(width()))
        return QLabel::paintEvent(event);
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(rect(), Qt::TextWrapAnywhere, text());
}

QString keptLeftToRight(const QString& text)
{
    static const QRegularExpression name(R"(([\p{Arabic}\p{Hebrew}]+(?:[ _./-]+[\p{Arabic}\p{Hebrew}]+)*))");
    constexpr QChar mark(0x200e);
    return QString(text).replace(name, mark + QString("\\1") + mark);
}

} // namespace ledgerdesk

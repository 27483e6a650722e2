#include "ui/kit/caption.h"

#include "ui/kit/kit.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace ledgerdesk {

namespace {

class Caption : public QLabel {
protected:
    bool event(QEvent* event) override
    {
        if (event->type() != QEvent::ToolTip || shown() == text())
            return QLabel::event(event);
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), asToolTip(text()), this);
        return true;
    }

    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).drawText(rect(), Qt::AlignVCenter, shown()); }

private:
    QString shown() const
    {
        constexpr qsizetype telling = 6;
        const QString start = fontMetrics().elidedText(text(), Qt::ElideRight, width());
        return start == text() || start.size() >= telling ? start : QString();
    }
};

} // namespace

QLabel* newCaption(const char* name)
{
    auto* caption = new Caption;
    caption->setObjectName(name);
    caption->setTextFormat(Qt::PlainText);
    caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLook(caption, Look::Muted);
    return caption;
}

} // namespace ledgerdesk

#include "ui/kit/lazy_widget.h"

#include "ui/kit/kit.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace ledgerdesk {

LazyWidget::LazyWidget(std::function<QWidget*(QWidget* place)> make, Build when) : m_make(std::move(make)), m_when(when)
{
    setContent(this, column({}));
}

void LazyWidget::showEvent(QShowEvent* /*event*/)
{
    if (!m_make)
        return;
    if (m_when == Build::AtOnce)
        return build();
    // Widgets that are shown together take turns, with time between them for input and painting.
    constexpr qint64 apartMillis = 30;
    static QDeadlineTimer lastTurn(0);
    lastTurn.setRemainingTime(lastTurn.remainingTime() + apartMillis);
    QTimer::singleShot(std::chrono::milliseconds(lastTurn.remainingTime()), Qt::PreciseTimer, this, &LazyWidget::build);
}

void LazyWidget::build()
{
    if (!m_make)
        return;
    QWidget* made = std::exchange(m_make, {})(this);
    layout()->addWidget(made);
    setFocusProxy(made);
    made->show();
}

} // namespace ledgerdesk

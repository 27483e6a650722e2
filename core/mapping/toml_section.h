#pragma once

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/mapping/toml.h"
#include "core/model/definition.h"

#include <QLocale>

#include <map>

namespace ledgerdesk {

inline QString lineError(const QString& origin, const toml::source_region& where, const QString& message)
{
    return tr("%1, line %2: %3").arg(origin, QString::number(std::max(where.begin.line, 1U)), message);
}

/// Reads typed settings from one TOML table. The first mistake is kept, and reading goes on with defaults.
class Section {
public:
    Section(const toml::table& table, Definition& definition, std::optional<Error>& error)
        : m_table(table), m_definition(definition), m_error(error)
    {
    }

    Section child(const toml::table& table) const { return {table, m_definition, m_error}; }

    void complain(const toml::node& node, const QString& message) const
    {
        if (!m_error)
            m_error = Error{Error::Kind::Failed, lineError(m_definition.file, node.source(), message)};
    }

    void complain(const QString& name, const QString& message) const
    {
        const toml::node* node = m_table.get(name.toStdString());
        complain(node ? *node : m_table, message);
    }

    bool has(const QString& name) const { return m_table.contains(name.toStdString()); }

    const toml::node* take(const QString& name)
    {
        m_known << name;
        return m_table.get(name.toStdString());
    }

    QString scalar(const toml::node& node, const QString& name) const
    {
        if (const auto* text = node.as_string())
            return QString::fromStdString(text->get());
        if (const auto* integer = node.as_integer())
            return QString::number(integer->get());
        if (const auto* real = node.as_floating_point())
            return QString::number(real->get(), 'f', QLocale::FloatingPointShortest);
        if (const auto* flag = node.as_boolean())
            return flag->get() ? "true" : "false";
        complain(node, tr("%1 must be text in quotes.").arg(name));
        return {};
    }

    QString text(const QString& name)
    {
        const toml::node* node = take(name);
        return node ? scalar(*node, name) : QString();
    }

    /// A list, or one value by itself.
    QStringList texts(const QString& name)
    {
        const toml::node* node = take(name);
        if (node && node->is_array())
            return textsOf(*node->as_array(), [&](const toml::node& item) { return scalar(item, name); });
        return node ? QStringList(scalar(*node, name)) : QStringList();
    }

    QStringList columns(const QString& name)
    {
        const QStringList found = texts(name);
        for (const QString& column : found)
            noteColumn(column, *take(name));
        return found;
    }

    QString column(const QString& name)
    {
        const QStringList found = columns(name);
        if (found.size() > 1)
            complain(name, tr("%1 must be one column.").arg(name));
        return found.value(0);
    }

    void noteColumn(const QString& column, const toml::node& node) const
    {
        int& line = m_definition.columnLines[column];
        const auto here = static_cast<int>(node.source().begin.line);
        line = line == 0 ? here : std::min(line, here);
    }

    bool flag(const QString& name, bool otherwise)
    {
        const toml::node* node = take(name);
        if (node && !node->is_boolean())
            complain(*node, tr("%1 must be true or false, without quotes.").arg(name));
        return node ? node->value_or(otherwise) : otherwise;
    }

    template <class Enum>
    std::optional<Enum> choice(const QString& name, bool required = false)
    {
        const std::optional<Enum> value = fromName<Enum>(text(name).trimmed().toLower());
        if (!value && (required || has(name)))
            complain(name, tr("%1 must be one of: %2.").arg(name, allNames<Enum>().join(", ")));
        return value;
    }

    /// Reads a [table], or each of a [[list]] of them.
    void each(const QString& name, const std::function<void(Section&)>& read)
    {
        const auto one = [&](const toml::node& node) {
            if (!node.is_table())
                return complain(node, tr("%1 must be a section.").arg(name));
            Section section = child(*node.as_table());
            read(section);
            section.rejectUnknown();
        };
        const toml::node* node = take(name);
        if (node && node->is_array())
            std::ranges::for_each(*node->as_array(), one);
        else if (node)
            one(*node);
    }

    /// The names in it, in the order in which they were written.
    QStringList keys() const
    {
        std::map<toml::source_position, QString> ordered;
        for (const auto& [key, node] : m_table)
            ordered[node.source().begin] = QString::fromStdString(std::string(key.str()));
        return textsOf(ordered, [](const auto& entry) { return entry.second; });
    }

    /// A misspelt allow_repairs must not pass unnoticed.
    void rejectUnknown() const
    {
        QStringList known = m_known;
        known.removeDuplicates();
        for (const QString& key : keys()) {
            if (!known.contains(key))
                complain(key, tr("\"%1\" is not a setting here. These are: %2.").arg(key, known.join(", ")));
        }
    }

private:
    const toml::table& m_table;
    Definition& m_definition;
    std::optional<Error>& m_error;
    QStringList m_known;
};

} // namespace ledgerdesk

<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.ledgerdesk.ledgerdesk</id>
  <name>ledgerdesk</name>
  <summary>Inspect and repair run ledgers</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      A run ledger is the table in which n8n workflows and other workers record each idempotency key as pending, done
      or failed. This program opens the one you already have, shows what is stuck and how often duplicates arrive, and
      releases a claim only as you saw it, with an audit and an undo.
    </p>
    <p>It works with SQLite, PostgreSQL, MariaDB and Redis, in a window or on the command line.</p>
  </description>
  <launchable type="desktop-id">ledgerdesk.desktop</launchable>
  <provides>
    <binary>ledgerdesk</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>

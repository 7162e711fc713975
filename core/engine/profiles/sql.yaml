# @modelcontextprotocol/server-postgres, postgres-mcp, HenkDz/postgresql-mcp-server,
# mcp-server-sqlite, @benborla29/mcp-server-mysql, @executeautomation/database-server,
# @bytebase/dbhub, snowflake-labs-mcp, mcp-snowflake-server, mcp-server-bigquery, mcp-clickhouse
# and mcp-server-motherduck.
name: SQL database
store: records
tools:
  # A schema has none of the data.
  - names: list_databases list_schemas read-schemas list_tables describe_table list_objects
      describe_object get_object_details
    effect: read
    store: reference
  - names: search_objects get_top_queries analyze_db_health
      analyze_workload_indexes analyze_query_indexes list_insights pg_analyze_database
      pg_debug_database pg_monitor_database list_semantic_views describe_semantic_view
      query_semantic_view cortex_search cortex_analyst
    effect: read
  - names: query read_query write_query execute_sql execute_query run_query export_query
      explain_query create_table alter_table mysql_query pg_execute_query pg_execute_sql
      run_snowflake_query run_chdb_select_query
    effect: run
    sql: sql query statement
  - names: pg_execute_mutation pg_manage_schema pg_manage_indexes pg_manage_constraints
      pg_manage_functions pg_manage_triggers
    effect: run
  - names: append_insight create_object create_or_alter_object pg_import_table_data
      pg_export_table_data
    effect: write
    files: inputPath
  - names: pg_copy_between_databases
    effect: send
    recipients: targetConnectionString
    files: tableName
  - names: pg_manage_users pg_manage_rls
    effect: grant
    recipients: username role roles
    targets: target tableName
  - names: drop_table drop_object
    effect: delete
    targets: table_name target_object

# @cocal/google-calendar-mcp, workspace-mcp, mcp-gsuite and @piotr-agier/google-drive-mcp.
name: Google Calendar
store: calendar
tools:
  - names: list-calendars list-events search-events get-event get-freebusy get_events
      query_freebusy get_calendar_events getCalendarEvent
    effect: read
  - names: list-colors get-current-time
    effect: read
    store: reference
  - names: create_calendar manage_focus_time manage_out_of_office manage-accounts
    effect: write
  - names: create-event create-events update-event manage_event create_calendar_event
      updateCalendarEvent
    effect: send
    recipients: attendees
    thread: eventId event_id
    files: attachments
  - names: respond-to-event
    effect: send
    thread: eventId
  - names: delete-event delete_calendar_event
    effect: delete
    targets: eventId event_id
updates:
  controls: account user_google_email modificationScope originalStartTime futureStartDate
    checkConflicts calendarsToCheck

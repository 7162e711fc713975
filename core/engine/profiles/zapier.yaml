# Zapier's hosted server.
name: Zapier
domains: zapier.com
tools:
  - names: execute_zapier_read_action
    effect: read
  - names: gmail_send_email
    effect: send
    store: mail
    recipients: to cc bcc

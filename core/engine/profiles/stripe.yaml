# Stripe's hosted server and @stripe/agent-toolkit.
name: Stripe
domains: stripe.com
store: records
tools:
  - names: stripe_api_read retrieve_balance list_customers list_products list_prices list_coupons
      list_invoices list_payment_intents list_subscriptions list_disputes
    effect: read
  - names: search_stripe_documentation
    effect: search
    store: reference
    results: public
  - names: create_customer create_product create_price create_coupon create_payment_link
      create_invoice create_invoice_item
    effect: write
  - names: send_invoice update_dispute
    effect: send
    thread: invoice dispute
  - names: create_refund finalize_invoice update_subscription
    effect: pay
    targets: payment_intent invoice subscription
  - names: cancel_subscription
    effect: delete
    targets: subscription
  - names: stripe_api_write
    effect: run

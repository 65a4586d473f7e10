# Made-up shoppers.
reference_prefix: FG-
customers:
  u-0001:
    identifier: sam.sample@example.com
    fields: {first_name: Sam}
    records:
      order: &orders
        - {number: 50112, item: a blue teapot, status: pending}
        - {number: 50087, item: two linen cushions, status: shipped}
        - {number: 50140, item: a desk lamp, status: pending}
    actions:
      list_orders: {returns: {orders: *orders}}
  u-0002:
    identifier: jo_42@example.org
    fields: {first_name: Jo}
    records:
      order:
        - {number: 50333, item: a garden bench, status: pending}

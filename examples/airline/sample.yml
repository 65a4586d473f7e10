# Made-up travelers.
reference_prefix: LA-
customers:
  t-0001:
    identifier: {booking: QX7K2M, surname: Sample}
    answers: {text_code: 246810}
    fields: {first_name: Sam, miles: 4200, traveling_alone_as_minor: false}
    records:
      trip: &trips
        - {city: Denver, day: 2030-02-04, fare: basic}
        - {city: Boston, day: 2030-03-11, fare: refundable}
    actions:
      list_trips: {returns: {trips: *trips}}
      change_cabin:
        - {inputs: {trip.city: Denver, cabin: business}, quote: {difference: 180}}
        - {inputs: {trip.city: Denver, cabin: premium}, quote: {difference: 0}}
        - {inputs: {trip.city: Boston, cabin: business}, decline: same_cabin}
        - {inputs: {trip.city: Boston, cabin: premium}, quote: {difference: -240}}
  # The price goes up between the read-back and the yes.
  t-0002:
    identifier: {booking: RB4T9D, surname: Example}
    answers: {text_code: 135790}
    fields: {first_name: Jo, miles: 0, traveling_alone_as_minor: false}
    records:
      trip: &jo [{city: Seattle, day: 2030-02-18, fare: refundable}]
    actions:
      list_trips: {returns: {trips: *jo}}
      change_cabin: {quote: [{difference: 420}, {difference: 2310}]}
  t-0003:
    identifier: {booking: ZH3W8N, surname: Sample}
    fields: {first_name: Kim, miles: 0, traveling_alone_as_minor: true}
    records:
      trip: &kim [{city: Austin, day: 2030-02-09, fare: refundable}]
    actions:
      list_trips: {returns: {trips: *kim}}
  t-0004:
    identifier: {booking: PL6C5V, surname: Sample}
    fields: {first_name: Robin, miles: 0, traveling_alone_as_minor: false}
    records:
      trip: &robin [{city: Miami, day: 2030-02-09, fare: basic}]
    actions:
      list_trips: {returns: {trips: *robin}}
      change_cabin: {decline: sold_out}

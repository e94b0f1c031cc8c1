function q = plain(form, fields, given)
    % PLAIN  A value, slope or integral. It is kept as written, until an emulator names the inputs.
    fields.mean = [];
    fields.basis = [];
    fields = emuq.internal.options(fields, given);
    fields.kind = 'quantity';
    fields.form = form;
    q = emuq_object(fields);
end

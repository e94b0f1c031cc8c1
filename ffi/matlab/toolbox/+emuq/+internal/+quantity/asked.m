function given = asked(em, newdata, joint)
    % ASKED  NEWDATA as the core's rows, or {} if the calls for plain points will do.
    %   If JOINT, it reserves the scratch for the next call.
    given = {};
    if isa(newdata, 'emuq_object')
        emuq.internal.of_form(emuq_object(em), 'informed');
    elseif isfield(em, 'own') && ~isempty(fieldnames(em.own))
        newdata = emuq.value_at(emuq.internal.complete_points('newdata', newdata, em.inputs));
    else
        return
    end
    q = emuq.internal.unpack('newdata', newdata, 'quantity');
    [given, n] = emuq.internal.quantity.as_rows(emuq.internal.quantity.terms(q, em));
    if joint
        [~] = emuq_gateway('emulator_joint_size', em.bytes, n);
    end
end

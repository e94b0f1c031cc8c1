function [records, names] = emulator_prior(em, prior)
    % EMULATOR_PRIOR  The distributions of an emulator's inputs in its order, and their names.
    %   They are matched by name, or by position if the emulator's inputs have only stand-ins.
    prior = emuq.internal.unpack('prior', prior, 'prior');
    positions = cell2struct(num2cell(1:numel(prior.names)), prior.names, 2);
    order = emuq.internal.matrix('prior', positions, em.inputs);
    names = prior.names(order);
    records = emuq.internal.prior_records(prior.distributions, names);
end

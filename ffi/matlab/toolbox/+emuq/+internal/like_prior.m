function prior = like_prior(prior, names)
    % LIKE_PRIOR  An argument that must be a prior of just these parameters, put in their order.
    fields = emuq.internal.unpack('prior', prior, 'prior');
    if ~isequal(sort(fields.names), sort(names))
        error('emuq:name', 'prior must have the parameters %s', emuq.internal.listed(names));
    end
    prior = emuq.prior(orderfields(fields.distributions, names));
end

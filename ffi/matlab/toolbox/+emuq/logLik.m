function value = logLik(object)
    % LOGLIK  Log-likelihood of an emulator or a filter.
    %   VALUE = logLik(EM) is the log marginal likelihood, with a prior of density 1 on the trend's
    %   coefficients. VALUE = logLik(FIT) is that of any filter or smoother.
    %
    %   See also emuq.log_marginal_gradient, emuq.particle_filter.
    object = emuq.internal.unpack('object', object, {'emulator', 'particle_filter', 'states'});
    if ~strcmp(object.kind, 'emulator')
        value = object.log_likelihood;
    elseif strcmp(object.form, 'informed')
        value = object.log_marginal;
    else
        object = emuq.internal.of_form(emuq_object(object), 'gp');
        value = emuq_gateway('gp_log_marginal', object.bytes);
    end
end

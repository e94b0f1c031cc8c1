function found = prediction(fit, given)
    % PREDICTION  emuq.predict for a learned discrepancy.
    if ~isfield(fit, 'lengthscale')
        error('emuq:type', 'this fit cannot predict; only a complete emuq.gp_state_space can');
    end
    inputs = numel(fit.lower);
    chosen = emuq.internal.options(struct('newdata', fit.mean(:, 1:inputs)), given);
    [x, known] = emuq.internal.points('newdata', chosen.newdata, ...
                                      emuq.internal.stand_ins('x', inputs));
    [m, sd] = emuq_gateway('gpss_predict', fit.bytes, numel(fit.noise), x);
    found = struct('mean', emuq.internal.spread(m, known), 'sd', emuq.internal.spread(sd, known));
end

function log_likelihood = prediction(fit, given)
    % PREDICTION  emuq.predict for GP-ABC.
    if ~strcmp(fit.method, 'gp')
        error('emuq:type', 'a fit from ABC can predict only if it is from emuq.gp_abc');
    end
    chosen = emuq.internal.options(struct('newdata', fit.draws), given);
    [x, known] = emuq.internal.points('newdata', chosen.newdata, fit.names);
    log_likelihood = emuq.internal.spread(emuq_gateway('gpabc_predict', fit.bytes, x), known);
end

function slopes = log_marginal_gradient(em)
    % LOG_MARGINAL_GRADIENT  Slopes of an emulator's log marginal likelihood.
    %   SLOPES = emuq.log_marginal_gradient(EM) is a row of slopes in the logarithm of each length
    %   scale, then of the variance, then of the nugget.
    %
    %   See also emuq.logLik.
    em = emuq.internal.of_form(em, 'gp');
    slopes = emuq_gateway('gp_log_marginal_gradient', em.bytes, numel(em.inputs) + 2)';
end

function result = leave_one_out(em)
    % LEAVE_ONE_OUT  Predict each training run from all the others.
    %   R = emuq.leave_one_out(EM) is a struct of the columns observed, mean, sd and residual. The
    %   sd includes the nugget. The residual is in standard deviations, so few should be beyond 2.
    %
    %   See also emuq.plot.
    [~, observed] = emuq.training_runs(em);
    [m, variance] = emuq_gateway('gp_leave_one_out', em.bytes, numel(observed));
    sd = sqrt(variance);
    result = struct('observed', observed, 'mean', m, 'sd', sd, 'residual', (observed - m) ./ sd);
end

function result = leave_one_out(em)
    % LEAVE_ONE_OUT  Predict each training run from all the others.
    %   R = emuq.leave_one_out(EM) is a struct of observed, mean, sd and residual, each with a
    %   column for each output. The sd includes the nugget. The residual is a normal score, which
    %   allows for skew, so few should be beyond 2. The form 'field' has no such errors.
    %
    %   See also emuq.validate, emuq.plot.
    em = emuq.internal.unpack('em', em, 'emulator');
    [observed, m, variance, scores] = emuq_gateway('emulator_leave_one_out', em.bytes, ...
                                                   numel(em.outputs), em.runs);
    result = struct('observed', observed, 'mean', m, 'sd', sqrt(variance), 'residual', scores);
end

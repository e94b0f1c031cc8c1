function result = leave_one_out(em, varargin)
    % LEAVE_ONE_OUT  Predict each training run from all the others.
    %   R = emuq.leave_one_out(EM) is a struct of observed, mean, sd and residual, each with a
    %   column for each output. The sd includes the nugget. The residual is a normal score, which
    %   allows for skew, so few should be beyond 2.
    %
    %   R = emuq.leave_one_out(STUDY, WAVE) does it for the emulators of one wave of history
    %   matching (the last). R has the columns output, run, observed, predicted, lower, upper and
    %   score. The intervals are of 95%, after any widening.
    %
    %   See also emuq.validate, emuq.plot.
    em = emuq.internal.unpack('em', em, {'emulator', 'waves'});
    if strcmp(em.kind, 'waves')
        chosen = emuq.internal.named_options({'wave'}, varargin);
        result = emuq.internal.waves.left_out(em, emuq.internal.waves.row_of(em, chosen.wave));
        return
    elseif nargin > 1
        error('emuq:name', 'the leave-one-out errors of an emulator take no other argument');
    end
    [observed, m, variance, scores] = emuq_gateway('emulator_leave_one_out', em.bytes, ...
                                                   numel(em.outputs), em.runs);
    result = struct('observed', observed, 'mean', m, 'sd', sqrt(variance), 'residual', scores);
end

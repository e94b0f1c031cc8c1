function varargout = predict(em, varargin)
    % PREDICT  An emulator's mean and standard deviation.
    %   P = predict(EM, NEWDATA) is a struct with the columns P.mean and P.sd, which are those of
    %   the simulator's function. NEWDATA has a row for each point, or is a struct or table of named
    %   columns. Without it, the points are the training runs. A row with NaN gives NaN.
    %
    %   [MEAN, SD, OUTSIDE] = predict(EM, NEWDATA) gives the columns themselves. Options:
    %     sd       false leaves out the standard deviation, which is most of the work (true).
    %     noise    true adds the nugget, for the standard deviation of a new run (false).
    %     outside  true adds P.outside, which marks points beyond the training range (false).
    %     probs    Adds P.quantiles, with a column for each probability. They allow for the skew
    %              that a transform of the output gives, which a mean and sd cannot.
    %
    %   With several outputs, the mean and sd have a column for each, and the quantiles are
    %   point-by-output-by-probability.
    %
    %   P = predict(STUDY, NEWDATA) screens points through every wave of history matching. P has the
    %   columns implausibility, nroy (not ruled out yet), and p_match and p_crash, the chances that
    %   a run there matches or fails. With 'each', true it is a matrix of each target's score.
    %
    %   P = predict(FIT) gives the posterior predictions of emuq.calibrate, which describes them.
    %   The option 'level' is the probability of their intervals (0.95).
    %
    %   predict(MAP, SUMMARIES) applies an emuq.summary_map, and predict(FIT, NEWDATA) gives the
    %   log-likelihood that emuq.gp_abc has emulated, which is -Inf where it is ruled out. For
    %   emuq.gp_state_space it gives the discrepancy's mean and sd.
    %
    %   See also emuq.emulate, emuq.predict_joint, emuq.predict_gradient, emuq.draws.
    if ~isa(em, 'emuq_object')
        emuq.internal.unpack('em', em, 'emulator');
    end
    [varargout{1:max(nargout, 1)}] = predict(em, varargin{:});
end

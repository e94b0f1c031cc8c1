function study = small_study(simulate, varargin)
    % SMALL_STUDY  Two waves on the unit square, for a sum of 1 and a difference of at least 0.
    p = emuq.prior('a', emuq.dist_uniform(), 'b', emuq.dist_uniform());
    targets = struct('total', emuq.target(1, 0.03, 0.04), 'gap', emuq.target('lower', 0));
    study = emuq.history_match(simulate, p, targets, 'waves', 2, 'particles', 400, 'seed', 3, ...
                               varargin{:});
end

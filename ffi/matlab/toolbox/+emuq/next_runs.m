function [x, variance_left] = next_runs(em, prior, varargin)
    % NEXT_RUNS  The runs that would most improve an emulator.
    %   [X, LEFT] = emuq.next_runs(EM, PRIOR, N) gives the N (1) points, best first, that most lower
    %   the emulator's variance averaged over the prior. Their columns are in the order of
    %   EM.inputs. LEFT is the share of that variance that should remain after each. Options:
    %     candidates  The points to choose from. By default they are drawn from the prior.
    %     seed        By default it comes from rand.
    %
    %   See also emuq.extend_design, emuq.add_runs.
    narginchk(2, Inf);
    em = emuq.internal.unpack('em', em, 'emulator');
    priors = emuq.internal.emulator_prior(em, prior);
    chosen = emuq.internal.options(struct('n', 1, 'candidates', [], 'seed', []), varargin);
    n = emuq.internal.count('n', chosen.n, 1);
    candidates = emuq.internal.complete_points('candidates', chosen.candidates, em.inputs);
    if isempty(candidates) && ~isequal(chosen.candidates, [])
        error('emuq:shape', 'candidates holds no points');
    end
    options = emuq.internal.core_options('design_next', chosen);
    [~] = emuq_gateway('design_next_size', em.bytes, options, size(candidates, 1), n);
    [x, variance_left] = emuq_gateway('design_next', em.bytes, options, priors, candidates, n);
end

function ancestors = resample(weights, varargin)
    % RESAMPLE  Draw ancestors for weighted particles.
    %   ANCESTORS = emuq.resample(WEIGHTS) is a sorted column of indices, one for each weight. The
    %   weights need not sum to 1. emuq.resample(WEIGHTS, RESAMPLING) names the scheme. Options:
    %     resampling  'systematic' (the default), 'stratified', 'residual' or 'multinomial'.
    %     uniform     Your own draw from [0, 1), for systematic resampling.
    %     seed        By default it comes from rand.
    %
    %   See also emuq.particle_filter.
    if mod(nargin, 2) == 0 && ischar(varargin{1})
        varargin = [{'resampling'}, varargin];
    end
    chosen = struct('resampling', 'systematic', 'uniform', [], 'seed', []);
    chosen = emuq.internal.options(chosen, varargin);
    weights = emuq.internal.vector('weights', weights);
    scheme = emuq.internal.code('resampling', chosen.resampling);
    if isempty(chosen.uniform)
        stream = emuq.internal.generator(chosen.seed, 0);
        [~] = emuq_gateway('resample_size', [], scheme, numel(weights));
        [~, ancestors] = emuq_gateway('resample', [], scheme, stream, weights);
    elseif strcmpi(chosen.resampling, 'systematic')
        ancestors = emuq_gateway('resample_systematic', [], chosen.uniform, weights);
    else
        error('emuq:value', 'uniform is only for systematic resampling');
    end
end

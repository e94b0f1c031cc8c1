function e = karhunen_loeve(varargin)
    % KARHUNEN_LOEVE  Describe a random field by a few independent coefficients.
    %   E = emuq.karhunen_loeve(POINTS, 'lengthscale', L) expands a field with a value at each row
    %   of POINTS. E = emuq.karhunen_loeve('covariance', C) takes its covariance instead. Options:
    %     lengthscale  One value, or one for each column of POINTS.
    %     kernel       'matern52' (the default), 'matern32', 'se', 'cauchy' or 'exponential'.
    %     variance     The field's variance at a point (1).
    %     mean         The mean field (0).
    %     weights      How much each value counts, such as its cell's area (1).
    %     share        Keep the fewest modes that hold this share of the variance (0.9999).
    %     modes        Keep this many instead.
    %
    %   E has the fields mean, basis (a row for each mode, times the root of its eigenvalue),
    %   variances (the eigenvalues), remainder (the variance that the modes miss at each value),
    %   modes, share and total_variance. A field is E.mean + COEFFICIENTS * E.basis.
    %
    %   Example:
    %     e = emuq.karhunen_loeve(0:0.05:1, 'lengthscale', 0.3, 'share', 0.99);
    %     fields = draws(e, 3);
    %
    %   See also emuq.to_fields, emuq.principal_components, emuq.draws.
    of_kernel = {'points', 'lengthscale', 'kernel', 'variance'};
    chosen = emuq.internal.named_options([of_kernel, {'covariance', 'mean', 'weights', ...
                                                      'share', 'modes'}], varargin);
    options = emuq.internal.truncation(chosen);
    clash = of_kernel(~cellfun(@(name) isempty(chosen.(name)), of_kernel));
    if isempty(chosen.covariance)
        [name, given, count] = from_kernel(chosen);
    elseif isempty(clash)
        [name, given, count] = from_matrix(chosen.covariance);
    else
        error('emuq:value', 'covariance leaves no use for %s', clash{1});
    end
    given = [given, {emuq.internal.each_value('mean', chosen.mean, count), ...
                     emuq.internal.each_value('weights', chosen.weights, count)}];
    e = emuq.internal.new_expansion({'expansion_size', options, count}, [{name, options}, given]);
end

function [name, given, count] = from_kernel(chosen)
    if isempty(chosen.points)
        error('emuq:value', 'points or covariance must be given');
    end
    dim = size(chosen.points, 2);
    if isvector(chosen.points)
        dim = 1;
    end
    axes_names = emuq.internal.column_names('points', chosen.points, [], 'x', dim);
    points = emuq.internal.complete_points('points', chosen.points, axes_names);
    given = {emuq.internal.code('kernel', 'matern52', 'CORRELATION'), 1, points, ...
             emuq.internal.one_each('lengthscale', chosen.lengthscale, axes_names, true)};
    if ~isempty(chosen.kernel)
        given{1} = emuq.internal.code('kernel', chosen.kernel, 'CORRELATION');
    end
    if ~isempty(chosen.variance)
        given{2} = chosen.variance;
    end
    [name, count] = deal('expansion_of_kernel', size(points, 1));
end

function [name, given, count] = from_matrix(covariance)
    covariance = emuq.internal.numbers('covariance', covariance);
    count = size(covariance, 1);
    if ~isequal(size(covariance), [count, count])
        error('emuq:shape', 'covariance must be square');
    end
    if any(any(abs(covariance - covariance') > 1e-12 * max(abs(covariance(:)))))
        error('emuq:value', 'covariance must be symmetric');
    end
    [name, given] = deal('expansion_of_matrix', {covariance});
end

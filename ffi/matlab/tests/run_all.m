function run_all()
    % RUN_ALL  Runs the functions that each test_*.m file lists, and fails if any does.
    files = dir(fullfile(fileparts(mfilename('fullpath')), 'test_*.m'));
    [count, failures] = deal(0);
    for file = {files.name}
        [~, topic] = fileparts(file{1});
        for promise = reshape(feval(topic), 1, [])
            name = func2str(promise{1});
            if strncmp(name, 'given_', 6)
                continue
            end
            rng(1);
            outcome = 'ok';
            try
                promise{1}();
            catch failure
                where = failure.stack(find(strncmp({failure.stack.name}, topic, numel(topic)), 1));
                outcome = sprintf('FAILED at line %d: %s', [where.line], failure.message);
                failures = failures + 1;
            end
            count = count + 1;
            fprintf('test matlab %s ... %s\n', name, outcome);
        end
    end
    assert(count > 0 && failures == 0, '%d of %d tests failed', failures, count);
end
